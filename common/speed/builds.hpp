#pragma once

#include <optional>
#include <string>
#include <vector>

#include "speed/manifest.hpp"
#include "toolchain/build.hpp"
#include "toolchain/source.hpp"

/// \file
/// Optimised builds for the toolchain's GPU, or for the simulator if it has none. A timing program, its peer and each
/// answer are built and cached apart, and meet only when the program loads the other two.

namespace cudalab::speed {

struct Built : toolchain::Build {
  std::string lacks{};             ///< A library that the course's own file needs, and this machine does not have.
  std::optional<Finding> error{};  ///< An answer's. A fault in the course's own files throws SetupError.
};

/// An answer as a shared library, compiled inside the toolchain's sandbox. `tests` is the lab's folder of tests.
Built build_answer(const toolchain::Toolchain& toolchain, const course::Task& task,
                   const std::vector<toolchain::Source>& sources, const fs::path& tests);

/// These are the course's own, and need no sandbox.
Built build_peer(const toolchain::Toolchain& toolchain, const Challenge& challenge);
Built build_program(const toolchain::Toolchain& toolchain, const Challenge& challenge);
Built build_program(const toolchain::Toolchain& toolchain, const Experiment& experiment);

}  // namespace cudalab::speed
