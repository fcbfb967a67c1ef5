#pragma once

#include <string>

#include "toolchain/toolchain.hpp"

namespace cudalab::grader {

/// Builds and runs a file that is known to be right, in the way of an answer, before an answer is blamed. Throws
/// SetupError, naming the toolchain or a full disk, if that fails. A platform that is not installed is left alone.
void prove_toolchain(const toolchain::Toolchain& shared, const std::string& platform);

/// The same, but a proof that this process has already made is not repeated.
void prove_toolchain_once(const toolchain::Toolchain& shared, const std::string& platform);

}  // namespace cudalab::grader
