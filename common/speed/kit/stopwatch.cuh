#pragma once

#include "speed/kit/device.cuh"

namespace timing {

struct Lap {
  float ms = 0;       ///< Between two events in the default stream.
  float late_ms = 0;  ///< From the second event until the whole device was idle. Work in other streams shows here.
};

static __global__ void hold_kernel(long long cycles) {
  for (const long long start = clock64(); threadIdx.x == 0 && clock64() - start < cycles;) continue;
  __syncthreads();  // the other warps keep their places too
}

/// Times one call on the device's clock, with none of the call's data in the cache.
class Stopwatch {
 public:
  /// With a `head_start`, the device is held while the host issues the call. Else the time includes the host's work
  /// before the first kernel, which differs from library to library and from machine to machine.
  explicit Stopwatch(bool head_start = true) : head_start_(head_start) {
    for (cudaEvent_t* event : {&start_, &stop_, &idle_}) require(cudaEventCreate(event));
    require(cudaMemset(filler_.get(), 0, filler_bytes_));
  }
  ~Stopwatch() {
    for (cudaEvent_t event : {start_, stop_, idle_}) cudaEventDestroy(event);
  }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  template <class Work>
  Lap time(const Work& work) const {
    empty_cache();
    require(cudaDeviceSynchronize());
    if (head_start_) hold_kernel<<<holding_blocks_, loop_block_size>>>(held_cycles);
    require(cudaEventRecord(start_));
    work();
    require(cudaEventRecord(stop_));
    require(cudaDeviceSynchronize());
    require(cudaEventRecord(idle_));
    require(cudaEventSynchronize(idle_));
    require(cudaGetLastError());
    Lap lap;
    require(cudaEventElapsedTime(&lap.ms, start_, stop_));
    require(cudaEventElapsedTime(&lap.late_ms, stop_, idle_));
    return lap;
  }

  /// Reads twice the cache's size. Writing would leave dirty lines, which the timed call would pay to store.
  void empty_cache() const {
    if (can_pin_lines_) require(cudaCtxResetPersistingL2Cache());
    const auto* sectors = static_cast<const unsigned*>(filler_.get());
    total(filler_bytes_ / 32, [=] __device__(size_t i) { return sectors[8 * i]; });
  }

 private:
  static constexpr long long held_cycles = 300'000;  // about 0.2 ms

  bool head_start_;
  /// They fill every SM, so that a kernel in another stream cannot run before the first event.
  int holding_blocks_ = device_attribute(cudaDevAttrMultiProcessorCount) *
                        device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / loop_block_size;
  bool can_pin_lines_ = device_attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0;
  size_t filler_bytes_ = 2 * device_attribute(cudaDevAttrL2CacheSize);
  DeviceMemory filler_ = allocate(filler_bytes_);
  cudaEvent_t start_ = nullptr, stop_ = nullptr, idle_ = nullptr;
};

}  // namespace timing
