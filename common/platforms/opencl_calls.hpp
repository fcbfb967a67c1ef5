#pragma once

#include "platforms/platform.hpp"

/// \file
/// Mistakes in the host's part of an OpenCL program, from the events of its probe.

namespace cudalab::platforms {

/// A call that failed, a buffer used after its release, a read that nothing waited for, or a kernel that never ended.
std::optional<Finding> explain_opencl_calls(const Launch& launch, const Outcome& outcome, const Simulation& report);

std::optional<Finding> find_opencl_leak(const Launch& launch, const Simulation& report);

}  // namespace cudalab::platforms
