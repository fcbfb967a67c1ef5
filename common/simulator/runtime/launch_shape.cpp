// Clusters, and cooperative launches.
#include <fmt/format.h>

#include "simulator/runtime/launcher.hpp"

namespace cudalab::runtime {

unsigned RegisteredKernel::largest_cluster(const Device& device) const {
  if (device.properties().major < 9) return 1;
  return symbol.allows_large_clusters ? machine::window::kLargestCluster : 8;
}

void Configuration::apply(std::span<const cudaLaunchAttribute> attributes) {
  for (const auto& [id, padding, value] : attributes) {
    if (id == cudaLaunchAttributeClusterDimension)
      cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    if (id == cudaLaunchAttributeCooperative) cooperative = value.cooperative != 0;
    if (id == cudaLaunchAttributeProgrammaticStreamSerialization)
      starts_early = value.programmaticStreamSerializationAllowed != 0;
  }
}

machine::LaunchShape shape_of(Call& call, const RegisteredKernel& registered, const Configuration& configuration) {
  const auto refuse = [&](cudaError_t error, const std::string& problem, std::string explanation) {
    refuse_launch(call, registered.kernel, error, problem, std::move(explanation));
  };
  const auto describe = [](machine::Dim3 size) { return fmt::format("{} x {} x {}", size.x, size.y, size.z); };
  const machine::Dim3 grid{configuration.grid.x, configuration.grid.y, configuration.grid.z};
  const std::array none{0U, 0U, 0U}, required = registered.kernel.entry.definition->required_cluster;
  const std::array size = configuration.cluster != none ? configuration.cluster : required;
  const machine::LaunchShape shape{.grid = grid,
                                   .block = {configuration.block.x, configuration.block.y, configuration.block.z},
                                   .dynamic_shared_bytes = static_cast<std::uint32_t>(configuration.shared_bytes),
                                   .cluster = size != none ? machine::Dim3{size[0], size[1], size[2]} : machine::Dim3{},
                                   .has_clusters = size != none,
                                   .cooperative = configuration.cooperative,
                                   .starts_early = configuration.starts_early && call.device().properties().major >= 9};
  const machine::Dim3 cluster = shape.cluster;
  const Device& device = call.device();
  const std::string clusters = "its clusters have " + describe(cluster) + " blocks";
  if (required != none && size != required)
    refuse(cudaErrorInvalidClusterSize, clusters,
           fmt::format("Its __cluster_dims__ requires {}.", describe({required[0], required[1], required[2]})));
  if (cluster.volume() == 0 || cluster.volume() > registered.largest_cluster(device)) {
    refuse(cudaErrorInvalidClusterSize, clusters,
           device.properties().major < 9
               ? "Clusters need compute capability 9.0, as in --card h100."
               : "A cluster has 1 to 8 blocks, or up to 16 with cudaFuncAttributeNonPortableClusterSizeAllowed.");
  }
  if (grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0)
    refuse(cudaErrorInvalidClusterSize, clusters + ", and its grid " + describe(grid),
           "The grid counts blocks. Round it up to whole clusters.");
  const std::uint64_t resident = registered.resident_blocks(device, shape.block.volume(), shape.dynamic_shared_bytes) *
                                 device.properties().multiProcessorCount;
  if (shape.cooperative && grid.volume() > resident) {
    refuse(cudaErrorCooperativeLaunchTooLarge,
           fmt::format("it is cooperative and has {} blocks, but only {} can run at once", grid.volume(), resident),
           "Launch at most the number of SMs times the result of cudaOccupancyMaxActiveBlocksPerMultiprocessor, and "
           "use a grid-stride loop.");
  }
  return shape;
}

}  // namespace cudalab::runtime
