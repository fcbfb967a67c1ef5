#include "simulator/runtime/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/checks/describe.hpp"

namespace cudalab::runtime {
namespace {

using checks::describe_count;
using machine::Dim3;

constexpr double kLaunchUs = 5;
constexpr double kStepsPerUsPerMultiprocessor = 50;
constexpr std::size_t kMostUndeliveredBytes = 8 << 20;

#if CUDART_VERSION >= 13000
constexpr cudaError_t kBadShape = cudaErrorInvalidValue;
#else
constexpr cudaError_t kBadShape = cudaErrorInvalidConfiguration;
#endif

bool exceeds(Dim3 size, const int (&limit)[3]) {
  return std::cmp_greater(size.x, limit[0]) || std::cmp_greater(size.y, limit[1]) || std::cmp_greater(size.z, limit[2]);
}

void check_shape(Call& call, const RegisteredKernel& registered, Dim3 grid, Dim3 block, std::size_t shared_bytes) {
  const auto refuse = [&](cudaError_t error, const std::string& problem, std::string explanation) {
    checks::Finding finding{kind::invalid_launch,
                            fmt::format("kernel `{}` was not launched: {}", registered.kernel.name, problem),
                            std::move(explanation),
                            {}};
    finding.kernel = registered.kernel.name;
    call.fail(error, std::move(finding));
  };
  const cudaDeviceProp& limits = call.device().properties();
  if (grid.volume() == 0) {
    refuse(kBadShape, "its grid has no blocks",
           "Round the number of blocks up, not down, and launch nothing when there is no data.");
  }
  if (block.volume() == 0)
    refuse(kBadShape, "its blocks have no threads",
           "A block needs at least one thread. Launch nothing when there is no data.");
  if (std::cmp_greater(block.volume(), limits.maxThreadsPerBlock) || exceeds(block, limits.maxThreadsDim)) {
    refuse(kBadShape, fmt::format("its blocks have {} x {} x {} threads", block.x, block.y, block.z),
           "A block holds at most 1,024 threads in all, and 64 along z. The order is <<<blocks, threads per block>>>.");
  }
  if (exceeds(grid, limits.maxGridSize)) {
    refuse(kBadShape, fmt::format("its grid has {} x {} x {} blocks", grid.x, grid.y, grid.z),
           "A grid holds at most 2,147,483,647 blocks along x, and 65,535 along y and z.");
  }
  if (block.volume() > registered.most_threads(call.device())) {
    refuse(cudaErrorInvalidValue, "its blocks have " + describe_count(block.volume(), "thread"),
           fmt::format("Its __launch_bounds__ allows {}.", registered.most_threads(call.device())));
  }
  if (shared_bytes > registered.most_dynamic_shared_bytes(call.device())) {
    refuse(cudaErrorInvalidValue, fmt::format("it asks for {} of shared memory", describe_count(shared_bytes, "byte")),
           fmt::format("It may have {}. More than 48 KiB in all needs cudaFuncSetAttribute first.",
                       describe_count(registered.most_dynamic_shared_bytes(call.device()), "byte")));
  }
}

std::vector<std::byte> pack_parameters(const machine::Function& entry, void** arguments) {
  std::vector<std::byte> bytes(entry.kernel_parameter_bytes);
  for (const machine::Extent& parameter : entry.parameters)
    std::memcpy(bytes.data() + parameter.offset, *arguments++, parameter.size);
  return bytes;
}

machine::LaunchLimits limits_for(Call& call, const machine::Kernel& kernel, const machine::LaunchShape& shape) {
  const Simulator& simulator = call.simulator;
  const Device& device = call.device();
  const auto multiprocessors = static_cast<unsigned>(device.properties().multiProcessorCount);
  const int resident =
      device.resident_blocks(shape.block.volume(), shape.dynamic_shared_bytes + kernel.static_shared_bytes);
  const std::uint64_t heap = device.limits.at(cudaLimitMallocHeapSize);
  return {*simulator.settings.budget - std::min(simulator.steps, *simulator.settings.budget),
          *simulator.settings.block_budget,
          multiprocessors * std::max(resident, 1),
          multiprocessors,
          heap - std::min(heap, device.heap_used),
          simulator.settings.schedule};
}

void book_traffic(Simulator& simulator, const checks::LaunchResult& result, Operation& operation) {
  for (const auto& [base, traffic] : result.traffic) {
    const auto region = simulator.memory.regions().find(base);
    if (region == simulator.memory.regions().end()) continue;
    Allocation* allocation = simulator.ledger.allocation(region->second);
    if (allocation == nullptr) continue;
    allocation->kernel_bytes_read += traffic.bytes_read;
    allocation->kernel_bytes_written += traffic.bytes_written;
    if (traffic.bytes_read > 0) operation.reads.push_back(region->second.id);
    if (traffic.bytes_written > 0) operation.writes.push_back(region->second.id);
  }
}

void keep_output(Call& call, const std::string& output) {
  if (output.empty()) return;
  Simulator& simulator = call.simulator;
  simulator.last_printing_launch = call.site();
  if (simulator.undelivered_output.size() < kMostUndeliveredBytes) simulator.undelivered_output += output;
  if (simulator.undelivered_output.size() < kMostUndeliveredBytes) return;
  simulator.ledger.note(
      {call.site(),
       "this kernel filled the device's printf buffer, so some of the text was lost. Print from fewer "
       "threads, or call cudaDeviceSynchronize() more often."});
}

void report_findings(Call& call, std::vector<checks::Finding> findings) {
  for (checks::Finding& finding : findings) {
    for (Location& location : finding.locations) {
      if (location.file.empty() && location.host_site == 0) location.host_site = call.site();
    }
    const std::string kind = finding.kind;
    if (kind == kind::host_pointer_on_device || kind == kind::use_after_free) {
      finding.locations.insert(finding.locations.begin() + 1, checks::at_host(call.site(), "launched here"));
    }
    call.simulator.report(std::move(finding));
    if (kind == kind::unsupported) stop_program(call.simulator);
  }
}

}  // namespace

std::uint64_t RegisteredKernel::most_threads(const Device& device) const {
  const std::uint64_t bound = kernel.entry.definition->most_threads;
  return bound != 0 ? bound : device.properties().maxThreadsPerBlock;
}

std::uint64_t RegisteredKernel::most_dynamic_shared_bytes(const Device& device) const {
  if (symbol.most_dynamic_shared_bytes >= 0) return symbol.most_dynamic_shared_bytes;
  const std::uint64_t total = device.properties().sharedMemPerBlock;
  return total - std::min<std::uint64_t>(total, kernel.static_shared_bytes);
}

RegisteredKernel find_kernel(Call& call, const void* stub) {
  Symbol* symbol = call.simulator.modules.find(stub);
  machine::Kernel* kernel =
      symbol == nullptr ? nullptr
                        : call.simulator.modules.program(*symbol->binary, call.device_number()).kernel(symbol->name);
  if (kernel == nullptr)
    call.fail(cudaErrorInvalidResourceHandle, "it was given no kernel", "Pass a __global__ function.");
  return {*symbol, *kernel};
}

void launch(Call& call, const void* stub, const Configuration& configuration, void** arguments) {
  Simulator& simulator = call.simulator;
  call.set_site(configuration.site);
  const RegisteredKernel registered = find_kernel(call, stub);
  machine::Kernel& kernel = registered.kernel;
  const auto& [grid, block, shared_bytes, handle, site] = configuration;
  const machine::LaunchShape shape{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<std::uint32_t>(shared_bytes)};
  check_shape(call, registered, shape.grid, shape.block, shared_bytes);
  Stream& stream = call.stream_for_work(handle);
  if (simulator.undelivered_fault != cudaSuccess) return;  // the device is dead; the host has yet to learn it

  const std::vector<std::byte> parameters = pack_parameters(kernel.entry, arguments);
  const machine::LaunchLimits limits = limits_for(call, kernel, shape);
  machine::Kernel* unoptimised =
      kernel.in_library ? nullptr : simulator.modules.unoptimised(registered.symbol, call.device_number());
  KernelRecord& record = simulator.ledger.kernel(kernel);
  ++record.launches;
  checks::LaunchResult result =
      simulator.examiner.run({kernel, unoptimised, shape, parameters, limits, simulator.timeline.has_several_streams(),
                              simulator.settings.samples ? &record.samples : nullptr,
                              simulator.provenance.is_following() ? &simulator.provenance : nullptr},
                             record.by_site);

  simulator.steps += result.steps;
  call.device().heap_used += limits.free_heap_bytes - result.free_heap_bytes;
  keep_output(call, result.output);
  simulator.undelivered_assertions += result.assertions;
  if (!result.error.empty()) simulator.undelivered_fault = error_named(result.error);

  Operation operation;
  operation.type = "launch";
  operation.kernel = kernel.name;
  operation.grid = {shape.grid.x, shape.grid.y, shape.grid.z};
  operation.block = {shape.block.x, shape.block.y, shape.block.z};
  operation.dynamic_shared_bytes = shape.dynamic_shared_bytes;
  operation.static_shared_bytes = kernel.static_shared_bytes;
  operation.storing_threads = result.storing_threads;
  operation.most_stores_by_a_warp = result.most_stores_by_a_warp;
  book_traffic(simulator, result, operation);
  std::erase_if(result.footprint, [&](const auto& use) {
    const auto region = simulator.memory.regions().find(use.first);
    return region == simulator.memory.regions().end() || region->second.freed;
  });
  const auto busy = static_cast<double>(std::min<std::uint64_t>(shape.grid.volume(), limits.multiprocessors));
  const double duration_us = kLaunchUs + static_cast<double>(result.steps) / (kStepsPerUsPerMultiprocessor * busy);
  simulator.issue(stream, Engine::compute, duration_us,
                  {"kernel `" + kernel.name + "`", call.site(), std::move(result.footprint)}, std::move(operation));
  report_findings(call, std::move(result.findings));
}

}  // namespace cudalab::runtime
