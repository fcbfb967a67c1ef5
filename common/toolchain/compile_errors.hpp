#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"
#include "toolchain/source.hpp"

namespace cudalab::toolchain {

/// The errors, or the warnings, that nvcc and the host compiler placed on a line. Each is given once.
std::vector<Location> parse_diagnostics(std::string_view log, std::string_view severity);

/// The first few warnings about the student's own files: the pitfalls, and then the compiler's.
std::vector<Location> first_warnings(std::string_view log, const std::vector<Source>& sources);

/// A failed build as the student should see it: the first errors, against their own files.
Finding explain_failed_build(const Outcome& build, const std::vector<Source>& sources,
                             const std::string& compiler = "nvcc");

}  // namespace cudalab::toolchain
