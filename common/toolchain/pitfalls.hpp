#pragma once

#include <vector>

#include "toolchain/source.hpp"

namespace cudalab::toolchain {

/// The lines that compile, but do not give a launch the size that they seem to: `dim3 block = (16, 16)`, and `ceil` of
/// an integer division. Each has its explanation as its note.
std::vector<Location> find_pitfalls(const Source& source);

}  // namespace cudalab::toolchain
