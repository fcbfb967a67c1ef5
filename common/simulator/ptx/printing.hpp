#pragma once

#include "simulator/ptx/body.hpp"

namespace cudalab::ptx {

/// Sets `only_prints` on each statement that would be dead code without the function's calls of printf.
void mark_printing(Body& body);

}  // namespace cudalab::ptx
