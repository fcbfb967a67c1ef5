#include "simulator/runtime/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>

#include "simulator/checks/describe.hpp"
#include "simulator/runtime/capture.hpp"
#include "simulator/timing/occupancy.hpp"

namespace cudalab::runtime {
namespace {

using checks::describe_count;
using machine::Dim3;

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
    refuse_launch(call, registered.kernel, error, problem, std::move(explanation));
  };
  const cudaDeviceProp& limits = call.device().properties();
  if (grid.volume() == 0) {
    refuse(kBadShape, "its grid has no blocks",
           "Round the number of blocks up, not down: (n + block_size - 1) / block_size. Do not launch the kernel when "
           "there is no data.");
  }
  if (block.volume() == 0)
    refuse(kBadShape, "its blocks have no threads",
           "A thread block needs at least one thread. Do not launch the kernel when there is no data.");
  if (std::cmp_greater(block.volume(), limits.maxThreadsPerBlock) || exceeds(block, limits.maxThreadsDim)) {
    refuse(kBadShape, fmt::format("its blocks have {} x {} x {} threads", block.x, block.y, block.z),
           "A thread block can have at most 1,024 threads in total, and at most 64 along z. The order in the execution "
           "configuration is <<<blocks, threads per block>>>.");
  }
  if (exceeds(grid, limits.maxGridSize)) {
    refuse(kBadShape, fmt::format("its grid has {} x {} x {} blocks", grid.x, grid.y, grid.z),
           "A grid can have at most 2,147,483,647 blocks along x, and 65,535 along y and z.");
  }
  const unsigned registers = registered.code.resources().registers;
  if (block.volume() > timing::most_threads_for(registers) && registered.kernel.entry.definition->most_threads == 0) {
    refuse(cudaErrorLaunchOutOfResources,
           fmt::format("{} with {} registers each need more registers than an SM has",
                       describe_count(block.volume(), "thread"), registers),
           fmt::format("Use at most {} threads in a block, or add __launch_bounds__({}) so that the compiler uses "
                       "fewer registers.",
                       timing::most_threads_for(registers), block.volume()));
  }
  if (block.volume() > registered.most_threads(call.device())) {
    refuse(cudaErrorInvalidValue, "its blocks have " + describe_count(block.volume(), "thread"),
           fmt::format("Its __launch_bounds__ allows {}.", registered.most_threads(call.device())));
  }
  if (shared_bytes > registered.most_dynamic_shared_bytes(call.device())) {
    refuse(cudaErrorInvalidValue, fmt::format("it asks for {} of shared memory", describe_count(shared_bytes, "byte")),
           fmt::format("The limit is {}. To use more than 48 KiB in total, call cudaFuncSetAttribute first.",
                       describe_count(registered.most_dynamic_shared_bytes(call.device()), "byte")));
  }
}

std::vector<std::byte> pack_parameters(const machine::Function& entry, void** arguments) {
  std::vector<std::byte> bytes(entry.kernel_parameter_bytes);
  for (const machine::Extent& parameter : entry.parameters)
    std::memcpy(bytes.data() + parameter.offset, *arguments++, parameter.size);
  return bytes;
}

machine::LaunchLimits limits_for(Call& call, const RegisteredKernel& registered, const machine::LaunchShape& shape) {
  const Simulator& simulator = call.simulator;
  const Device& device = call.device();
  const auto multiprocessors = static_cast<unsigned>(device.properties().multiProcessorCount);
  const int resident = registered.resident_blocks(device, shape.block.volume(), shape.dynamic_shared_bytes);
  const std::uint64_t heap = device.limits.at(cudaLimitMallocHeapSize);
  return {*simulator.settings.budget - std::min(simulator.steps, *simulator.settings.budget),
          *simulator.settings.block_budget,
          multiprocessors * std::max(resident, 1),
          multiprocessors,
          heap - std::min(heap, device.heap_used),
          simulator.settings.schedule,
          10 * device.properties().major + device.properties().minor};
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

void check_peer_access(Call& call, const machine::Kernel& kernel, checks::LaunchResult& result) {
  const auto& regions = call.simulator.memory.regions();
  for (const auto& [base, traffic] : result.traffic) {
    const auto region = regions.find(base);
    if (region == regions.end() || call.simulator.can_reach(call.device_number(), region->second)) continue;
    checks::Finding finding{
        kind::bad_api_call,
        fmt::format("a kernel on device {} uses the memory of device {}, without peer access", call.device_number(),
                    region->second.device_number),
        "cudaSetDevice chooses the device for both cudaMalloc and a launch. Launch where the data is, copy it with "
        "cudaMemcpyPeer, or call cudaDeviceEnablePeerAccess on the kernel's device first.",
        {checks::at_host(call.site(), "launched here")}};
    checks::add_history(finding, region->second);
    finding.kernel = kernel.name;
    finding.error = result.error = "cudaErrorIllegalAddress";
    finding.fatal = true;
    result.findings = {std::move(finding)};
    return;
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
  return std::min<std::uint64_t>(bound != 0 ? bound : device.properties().maxThreadsPerBlock,
                                 timing::most_threads_for(code.resources().registers));
}

int RegisteredKernel::resident_blocks(const Device& device, std::uint64_t threads,
                                      std::uint64_t dynamic_shared_bytes) const {
  return device.resident_blocks(threads, code.resources().registers, dynamic_shared_bytes + kernel.static_shared_bytes);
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
  const Card& card = call.device().card();
  if (const int needed = symbol->binary->module->architecture(); needed > std::max(75, 10 * card.major + card.minor)) {
    call.simulator.ledger.note(fmt::format(
        "The program was built for compute capability {:.1f}, so a real {} could not run it. Build it for that card.",
        needed / 10.0, card.name));
  }
  return {*symbol, *kernel,
          call.simulator.modules.code(*symbol->binary, *kernel, call.device_number(), call.device().card())};
}

void refuse_launch(Call& call, const machine::Kernel& kernel, cudaError_t error, const std::string& problem,
                   std::string explanation) {
  checks::Finding finding{kind::invalid_launch,
                          fmt::format("kernel `{}` was not launched: {}", kernel.name, problem),
                          std::move(explanation),
                          {}};
  finding.kernel = kernel.name;
  call.fail(error, std::move(finding));
}

RegisteredKernel check_launch(Call& call, const void* stub, const Configuration& configuration) {
  const RegisteredKernel registered = find_kernel(call, stub);
  const dim3 grid = configuration.grid, block = configuration.block;
  check_shape(call, registered, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, configuration.shared_bytes);
  shape_of(call, registered, configuration);
  return registered;
}

void launch(Call& call, const void* stub, const Configuration& configuration, void** arguments) {
  Simulator& simulator = call.simulator;
  call.set_site(configuration.site);
  if (const int device = call.stream(configuration.stream).device; device != call.device_number()) {
    refuse_launch(
        call, find_kernel(call, stub).kernel, cudaErrorInvalidResourceHandle,
        fmt::format("its stream belongs to device {}, but the current device is {}", device, call.device_number()),
        "A stream belongs to the device that was current when it was created. Call cudaSetDevice before you "
        "create the stream, and again before each launch in it.");
  }
  if (is_captured(call, configuration.stream)) return capture_launch(call, stub, configuration, arguments);
  const RegisteredKernel registered = check_launch(call, stub, configuration);
  machine::Kernel& kernel = registered.kernel;
  const machine::LaunchShape shape = shape_of(call, registered, configuration);
  Stream& stream = call.stream_for_work(configuration.stream);
  if (simulator.undelivered_fault != cudaSuccess) return;  // the device is dead; the host has yet to learn it

  const std::vector<std::byte> parameters = pack_parameters(kernel.entry, arguments);
  machine::LaunchLimits limits = limits_for(call, registered, shape);
  machine::Region* workspace =
      shape.cooperative ? simulator.memory.allocate(machine::Region::symbol, 8, true) : nullptr;
  if (workspace != nullptr) limits.grid_barrier = workspace->base, workspace->device_number = call.device_number();
  machine::Kernel* unoptimised =
      kernel.in_library ? nullptr : simulator.modules.unoptimised(registered.symbol, call.device_number());
  KernelRecord& record = simulator.ledger.kernel(kernel);
  ++record.launches;
  timing::Model& model = call.device().model;
  const bool may_overlap =
      simulator.timeline.has_several_streams() || (!kernel.in_library && kernel.has_grid_dependency);
  checks::LaunchRequest request{kernel, unoptimised, shape, parameters, limits, may_overlap};
  if (simulator.settings.samples) request.samples = &record.samples;
  if (simulator.provenance.is_following()) request.provenance = &simulator.provenance;
  request.observers = {&simulator.progress};
  simulator.progress.begin_launch(kernel, shape.grid.volume());
  LaunchOutcome outcome = simulator.repeats.skip_or_run({request, model, registered.code, record});
  simulator.progress.end_launch();
  checks::LaunchResult& result = outcome.result;

  check_peer_access(call, kernel, result);
  if (workspace != nullptr) simulator.memory.release(*workspace);
  simulator.steps += result.steps;
  call.device().heap_used += limits.free_heap_bytes - result.free_heap_bytes;
  keep_output(call, result.output);
  for (const Location& at : result.notes) {
    const std::string file = std::filesystem::path(at.file).filename();
    simulator.ledger.note({at.line > 0 ? 0 : call.site(),
                           at.line > 0 ? fmt::format("{}:{}: {}", file, at.line, at.note) : at.note, true});
  }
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
  operation.printing_threads = result.printing_threads;
  operation.most_stores_by_a_warp = result.most_stores_by_a_warp;
  book_traffic(simulator, result, operation);
  std::erase_if(result.footprint, [&](const auto& use) {
    const auto region = simulator.memory.regions().find(use.first);
    return region == simulator.memory.regions().end() || region->second.freed;
  });
  const auto& [profile, share, prologue_us] = outcome.prediction;
  record.predicted_us += profile.duration_us;
  if (!record.longest || profile.duration_us > record.longest->duration_us) record.longest = profile;
  const std::string description = "kernel `" + kernel.name + "`";
  if (shape.starts_early && !kernel.in_library) {
    if (auto finding =
            simulator.pending.check_early_start({description, call.site(), std::move(result.early_footprint)}, stream))
      simulator.report(std::move(*finding));
  }
  simulator.issue(stream, Engine::compute, {profile.duration_us, share, prologue_us, shape.starts_early},
                  {description, call.site(), std::move(result.footprint)}, std::move(operation));
  stream.last_kernel = stream.end.latest.at(stream.id);
  report_findings(call, std::move(result.findings));
}

}  // namespace cudalab::runtime
