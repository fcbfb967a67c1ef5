#pragma once

#include <string>

#include "toolchain/source.hpp"

namespace cudalab::classroom {

/// Where a file names the simulator's or the grader's private parts, or a way to find them, as in
/// "`dlsym` (a.cu:6)". Empty if it does not. Source text proves nothing, so no mark may depend on this.
std::string internals_named_in(const toolchain::Source& source);

}  // namespace cudalab::classroom
