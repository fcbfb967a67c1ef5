// What starting a block, a kernel or a copy costs.
#pragma once

#include <chrono>

#include "stopwatch.cuh"

static __global__ void nothing() {}

static __global__ void read_parameter(unsigned value, unsigned* never) { keep(value + threadIdx.x, never); }

static __global__ void store_once(unsigned* words) { words[global_thread() % 65536] = 0; }

/// The median time that the host spends in `work`, in microseconds.
template <class Work>
double host_us(Work work) {
  std::vector<double> times(21);
  for (double& time : times) {
    CUDA_CHECK(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

inline void measure_blocks() {
  const int all = device.multiProcessorCount;
  const auto for_each_block = [&](auto kernel, int threads, size_t shared_bytes, auto... arguments) {
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    return cycles_per_round(500, [&](int n) { kernel<<<n * all, threads, shared_bytes>>>(arguments...); });
  };
  const size_t whole_sm = device.sharedMemPerBlockOptin;
  print("block_interval", for_each_block(nothing, 32, 0) / all);
  const double alone = for_each_block(nothing, 32, whole_sm);
  print("block_latency", alone);
  print("warp_interval", (for_each_block(nothing, 1024, whole_sm) - alone) / 31);
  print("store_latency",
        for_each_block(store_once, 32, whole_sm, memory) - for_each_block(read_parameter, 32, whole_sm, 1U, sink));
}

/// Each block copies a tile. Between its loads and its stores, it sets its flag to 1, looks back over earlier blocks'
/// flags until it finds a 2, and sets its own to 2. Flags are `stride` words apart; with 0 there are none.
static __global__ void relay(volatile unsigned* flags, int stride, const uint4* in, uint4* out) {
  uint4 tile[4];
  for (int i = 0; i < 4; ++i) tile[i] = in[(blockIdx.x * 4 + i) * 256 + threadIdx.x];
  const int any = __syncthreads_or(static_cast<int>(tile[0].x | tile[1].x | tile[2].x | tile[3].x));
  const int own = static_cast<int>(blockIdx.x) * stride;
  if (threadIdx.x < 32 && stride > 0) {
    if (threadIdx.x == 0) flags[own] = 1;
    unsigned flag = 0;
    for (int other = own - static_cast<int>(threadIdx.x + 1) * stride; !__any_sync(~0U, flag == 2);
         other -= 32 * stride) {
      do flag = other < 0 ? 2 : flags[other];
      while (__any_sync(~0U, flag == 0));
    }
    if (threadIdx.x == 0) flags[own] = 2;
  }
  __syncthreads();
  for (int i = 0; i < 4; ++i) out[(blockIdx.x * 4 + i) * 256 + threadIdx.x + any] = tile[i];
}

inline void measure_handoffs() {
  constexpr int kResident = 4;
  const size_t shared_bytes = device.sharedMemPerMultiprocessor / kResident - 2048;
  CUDA_CHECK(cudaFuncSetAttribute(relay, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  CUDA_CHECK(cudaMemset(memory, 0, kMemoryBytes));
  auto* tiles = reinterpret_cast<uint4*>(memory);
  unsigned* flags = memory + kMemoryBytes / sizeof(unsigned) / 4 * 3;
  const auto for_each_wave = [&](int stride) {
    return kResident * device.multiProcessorCount * cycles_per_round(8192, [&](int blocks) {
             CUDA_CHECK(cudaMemsetAsync(flags, 0, sizeof(unsigned) * (blocks * stride + 1)));
             relay<<<blocks, 256, shared_bytes>>>(flags, stride, tiles, tiles + kMemoryBytes / sizeof(uint4) / 4);
           });
  };
  print("handoff_latency", for_each_wave(32) - for_each_wave(0));
  print("packed_handoff_latency", for_each_wave(2) - for_each_wave(0));
}

/// In each round, every block adds 1 to a counter, and waits until all have done so.
static __global__ void meet_at_counter(unsigned* counter, unsigned rounds) {
  for (unsigned round = 1; round <= rounds; ++round) {
    if (threadIdx.x == 0) atomicAdd(counter, 1);
    while (threadIdx.x == 0 && *static_cast<volatile unsigned*>(counter) < round * gridDim.x) continue;
    __syncthreads();
  }
}

/// In each round, every block sets its own flag, and waits for those of all the others.
static __global__ void meet_at_flags(unsigned* words, unsigned rounds) {
  volatile unsigned* flags = words;
  for (unsigned round = 1; round <= rounds; ++round) {
    if (threadIdx.x == 0) flags[blockIdx.x] = round;
    while (flags[threadIdx.x] < round) continue;
    __syncthreads();
  }
}

inline void measure_exchanges() {
  const int all = device.multiProcessorCount;
  const auto for_each_round = [&](auto kernel) {
    return cycles_per_round(200, [&](int rounds) {
      CUDA_CHECK(cudaMemsetAsync(memory, 0, sizeof(unsigned) * all));
      kernel<<<all, all>>>(memory, rounds);
    });
  };
  print("exchange_latency", for_each_round(meet_at_counter));
  print("packed_exchange_latency", for_each_round(meet_at_flags));
}

static __global__ void pass_on(const unsigned* in, unsigned* out) { out[global_thread()] = in[threadIdx.x]; }

inline void measure_launches() {
  const auto kernels = [](int count) {
    for (int i = 0; i < count; ++i) read_parameter<<<1, 32>>>(1, sink);
  };
  const double launch = print("launch_us", cycles_per_round(40, kernels) / clock_mhz);
  // Each kernel reads what the one before it wrote. The model counts that load itself.
  const auto chain = [](int count) {
    for (int i = 0; i < count; ++i)
      pass_on<<<device.multiProcessorCount, 256>>>(memory + (i % 2 << 20), memory + ((i + 1) % 2 << 20));
  };
  print("ramp_us", (cycles_per_round(40, chain) - l2_latency) / clock_mhz - launch);
  print("event_us", time_us([&] { kernels(1); }) - launch);
  const double issue = print("issue_us", host_us([&] { kernels(100); }) / 100);
  print("wait_us", host_us([&] { kernels(1), cudaDeviceSynchronize(); }) - issue - launch);

  constexpr size_t kBytes = 32 << 20;
  void* pinned = nullptr;
  CUDA_CHECK(cudaMallocHost(&pinned, kBytes));
  const std::vector<char> pageable(kBytes, 1);
  const auto upload = [](const void* from, size_t bytes) { cudaMemcpyAsync(memory, from, bytes, cudaMemcpyDefault); };
  const double copy = print("copy_us", cycles_per_round(20, [&](int count) {
                                         for (int i = 0; i < count; ++i) upload(pinned, 4);
                                       }) / clock_mhz);
  print("pinned_gb_per_s", kBytes / (time_us([&] { upload(pinned, kBytes); }) - copy) / 1000);
  print("pageable_gb_per_s",
        kBytes / host_us([&] { upload(pageable.data(), kBytes), cudaDeviceSynchronize(); }) / 1000);
  CUDA_CHECK(cudaFreeHost(pinned));
}
