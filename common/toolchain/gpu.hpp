#pragma once

#include <optional>
#include <string>

namespace cudalab::toolchain {

struct Gpu {
  std::string name;
  int capability = 0;         ///< 90 for compute capability 9.0.
  bool has_watchdog = false;  ///< It drives a display, so long kernels are stopped.
};

struct GpuSearch {
  std::optional<Gpu> gpu{};
  std::string why_not{};
  std::string cure{};
  int driver_version = 0;  ///< 13000 for a driver that runs CUDA 13.0; 0 for none.
};

/// Whether there is a driver and a device for it. Quick, unlike find_gpu(), but no proof that they work.
bool has_gpu();

/// The first GPU, if it and its driver can run what nvcc of this major version builds. Takes about a second.
GpuSearch find_gpu(int toolkit_major);

}  // namespace cudalab::toolchain
