#include <fmt/format.h>

#include <bit>

#include "simulator/checks/describe.hpp"
#include "simulator/runtime/call.hpp"

using namespace cudalab;
using namespace cudalab::runtime;
using machine::Address;
using machine::Region;

namespace {

constexpr std::size_t kPitchStep = 512;

void allocate(Call& call, void** pointer, Region::Kind kind, std::size_t size) {
  call.result(pointer) = nullptr;
  if (size == 0) return;
  const Region* region = call.simulator.allocate(kind, size, call.device_number(), call.site());
  if (region == nullptr) {
    call.fail(cudaErrorMemoryAllocation,
              fmt::format("{} were asked for, and {} are free", checks::describe_count(size, "byte"),
                          checks::describe_count(call.device().free_bytes(), "byte")),
              "Check how the size is computed: a negative int becomes an enormous size_t.");
  }
  *pointer = std::bit_cast<void*>(region->base);
  call.simulator.contexts.adopt(*pointer, *call.context);
}

void allocate_rows(Call& call, void** pointer, std::size_t* pitch, std::size_t width, std::size_t rows) {
  call.result(pitch) = machine::round_up(width, kPitchStep);
  std::size_t size = 0;
  allocate(call, pointer, Region::device, __builtin_mul_overflow(*pitch, rows, &size) ? SIZE_MAX : size);
}

Region* region_at(Call& call, const void* pointer) {
  Region* region = call.simulator.memory.nearest(reinterpret_cast<Address>(pointer));
  return region != nullptr && !region->freed && region->holds(reinterpret_cast<Address>(pointer), 1) ? region : nullptr;
}

Region& region_to_free(Call& call, void* pointer, bool pinned) {
  const auto address = reinterpret_cast<Address>(pointer);
  Region* region = call.simulator.memory.nearest(address);
  const bool is_ours = region != nullptr && region->allocated_at != 0;
  if (is_ours && !region->freed && region->base == address && (region->kind == Region::pinned) == pinned)
    return *region;

  checks::Finding finding{
      kind::bad_api_call,
      fmt::format("{} failed: its pointer did not come from {}", call.name, pinned ? "cudaMallocHost" : "cudaMalloc"),
      "cudaFree goes with cudaMalloc and cudaMallocManaged, cudaFreeHost with cudaMallocHost, and free with malloc.",
      {}};
  if (is_ours && region->base != address) {
    finding.message = fmt::format("{} failed: its pointer is not the start of an allocation", call.name);
    finding.explanation = "Free the very pointer that the allocation returned.";
  } else if (is_ours && region->freed) {
    finding.message = fmt::format("{} failed: this memory has been freed already", call.name);
    finding.explanation =
        "Free each allocation once. Two pointers, or two copies of an object, may hold the same address.";
  }
  if (is_ours) checks::add_history(finding, *region);
  call.fail(cudaErrorInvalidValue, std::move(finding));
}

cudaError_t free_after_waiting(const char* name, void* pointer, bool pinned) {
  return api(name, [&](Call& call) {
    if (pointer == nullptr) return;
    Region& region = region_to_free(call, pointer, pinned);
    call.wait_for(call.simulator.timeline.end_of(region.device_number));
    call.simulator.release(region, call.site());
  });
}

/// An allocation or a free in a stream conflicts with any use that another stream may make at the same time.
Work in_stream_order(Call& call, Stream& stream, const Region& region, const char* deed) {
  Work work{std::string(call.name),
            call.site(),
            {},
            stream.id,
            call.simulator.timeline.issue(stream, Engine::none, 0).number,
            deed};
  work.footprint[region.base].writes.add(region.base, region.base + region.size);
  return work;
}

/// Hints about managed memory change nothing that a program can see.
cudaError_t accept_hint(const char* name, const void* pointer) {
  return api(name, [&](Call& call) {
    const Region* region = region_at(call, pointer);
    if (region == nullptr || region->kind != Region::managed) {
      call.fail(cudaErrorInvalidValue, "it was not given managed memory", "Pass a pointer from cudaMallocManaged.");
    }
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return api(__func__, [&](Call& call) { allocate(call, pointer, Region::device, size); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    allocate(call, pointer, Region::device, size);
    if (const Region* region = region_at(call, *pointer))
      call.simulator.pending.add(in_stream_order(call, stream, *region, "allocates"), stream.end);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned) {
  return api(__func__, [&](Call& call) { allocate(call, pointer, Region::managed, size); });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return api(__func__, [&](Call& call) { allocate(call, pointer, Region::pinned, size); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned) {
  return api(__func__, [&](Call& call) { allocate(call, pointer, Region::pinned, size); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api(__func__, [&](Call& call) { allocate_rows(call, pointer, pitch, width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  return api(__func__, [&](Call& call) {
    call.result(volume) = {nullptr, 0, extent.width, extent.height};
    allocate_rows(call, &volume->ptr, &volume->pitch, extent.width, extent.height * extent.depth);
  });
}

cudaError_t cudaFree(void* pointer) { return free_after_waiting(__func__, pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return free_after_waiting(__func__, pointer, true); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return api(__func__, [&](Call& call) {
    if (pointer == nullptr) return;
    Stream& stream = call.stream(handle);
    Region& region = region_to_free(call, pointer, false);
    if (auto finding = call.simulator.pending.check(in_stream_order(call, stream, region, "frees"), stream.end))
      call.simulator.report(std::move(*finding));
    call.simulator.release(region, call.site());
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned) {
  return api(__func__, [&](Call& call) {
    if (pointer == nullptr || size == 0)
      call.fail(cudaErrorInvalidValue, "it was given no memory", "Pass a host array and its size in bytes.");
    if (region_at(call, pointer) != nullptr)
      call.fail(cudaErrorHostMemoryAlreadyRegistered, "CUDA knows this memory already",
                "Register ordinary host memory, once.");
    call.simulator.memory.adopt(static_cast<std::byte*>(pointer), size);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&](Call& call) {
    Region* region = region_at(call, pointer);
    if (region == nullptr || region->kind != Region::pinned || region->allocated_at != 0) {
      call.fail(cudaErrorHostMemoryNotRegistered, "this memory was not registered",
                "Pass the pointer that cudaHostRegister was given.");
    }
    call.wait_for_device();
    call.simulator.memory.release(*region);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned) {
  return api(__func__, [&](Call& call) {
    const Region* region = region_at(call, host_pointer);
    if (region == nullptr || !region->is_host_visible())
      call.fail(cudaErrorInvalidValue, "it was not given pinned memory", "Pass a pointer from cudaHostAlloc.");
    call.result(device_pointer) = host_pointer;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api(__func__, [&](Call& call) {
    if (free != nullptr) *free = call.device().free_bytes();
    if (total != nullptr) *total = call.device().properties().totalGlobalMem;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&](Call& call) {
    const Region* region = region_at(call, pointer);
    cudaPointerAttributes& result = call.result(attributes) = {};
    result.type = cudaMemoryTypeUnregistered;
    result.device = cudaInvalidDeviceId;
    result.hostPointer = region == nullptr || region->is_host_visible() ? const_cast<void*>(pointer) : nullptr;
    if (region == nullptr) return;
    result.type = region->kind == Region::managed  ? cudaMemoryTypeManaged
                  : region->kind == Region::pinned ? cudaMemoryTypeHost
                                                   : cudaMemoryTypeDevice;
    result.device = region->device_number;
    result.devicePointer = const_cast<void*>(pointer);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, size_t, unsigned) {
  return accept_hint(__func__, pointer);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t, cudaMemLocation, unsigned, cudaStream_t) {
  return accept_hint(__func__, pointer);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, cudaMemLocation) {
  return accept_hint(__func__, pointer);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t, int, cudaStream_t) {
  return accept_hint(__func__, pointer);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, int) { return accept_hint(__func__, pointer); }
#endif
