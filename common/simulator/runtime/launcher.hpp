#pragma once

#include "simulator/runtime/call.hpp"

namespace cudalab::runtime {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  machine::HostSite site = 0;         ///< of the <<< >>>, if there was one
  std::array<unsigned, 3> cluster{};  ///< zeros unless it was given
  bool cooperative = false;
  bool starts_early = false;  ///< a programmatic dependent launch

  /// Takes what matters here. The other attributes only tune.
  void apply(std::span<const cudaLaunchAttribute> attributes);
};

struct RegisteredKernel {
  Symbol& symbol;
  machine::Kernel& kernel;
  timing::KernelCode& code;

  /// By its __launch_bounds__, and by its registers.
  std::uint64_t most_threads(const Device& device) const;
  int resident_blocks(const Device& device, std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const;
  std::uint64_t most_dynamic_shared_bytes(const Device& device) const;
  unsigned largest_cluster(const Device& device) const;
};

/// The kernel behind a host stub, on the current device.
RegisteredKernel find_kernel(Call& call, const void* stub);

[[noreturn]] void refuse_launch(Call& call, const machine::Kernel& kernel, cudaError_t error,
                                const std::string& problem, std::string explanation);

/// Fails if the clusters do not fit the grid, or a cooperative grid does not fit the device.
machine::LaunchShape shape_of(Call& call, const RegisteredKernel& registered, const Configuration& configuration);

/// Fails if the device would refuse the launch.
RegisteredKernel check_launch(Call& call, const void* stub, const Configuration& configuration);

/// Checks the configuration, runs the kernel and books what it did.
void launch(Call& call, const void* stub, const Configuration& configuration, void** arguments);

}  // namespace cudalab::runtime
