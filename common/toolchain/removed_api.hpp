#pragma once

#include <string>

#include "protocol/finding.hpp"

namespace cudalab::toolchain {

/// What to write instead, if the error comes from something that older books use and CUDA has removed or changed.
/// Otherwise empty.
std::string advice_on_removed_api(const Location& error);

}  // namespace cudalab::toolchain
