#pragma once

#include <string>
#include <string_view>

#include "protocol/finding.hpp"

namespace cudalab::toolchain {

/// What a beginner most likely did to get this error, in a line. Empty if it is none of the common ones.
/// `error.note` is what the compiler or the linker said, and `error.source` the line, if there is one.
/// `text` is the whole file, in which declarations are looked up.
std::string compile_advice(const Location& error, std::string_view text = {});

}  // namespace cudalab::toolchain
