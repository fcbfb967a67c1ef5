// What the microbenchmarks share: a stopwatch, device arrays and the output.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "labkit/check.hpp"

inline cudaDeviceProp device;
inline double clock_mhz = 0;
inline double alu_latency = 0;
inline double l2_latency = 0;
inline unsigned* memory = nullptr;  // kMemoryBytes, for any use
inline unsigned* sink = nullptr;    // where kernels write a result that the compiler must not remove
inline constexpr size_t kMemoryBytes = size_t{1} << 30;

inline __host__ __device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6dU;
  x = (x ^ x >> 12) * 0x297a2d39U;
  return x ^ x >> 15;
}

inline __device__ unsigned global_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T>
__device__ void keep(T value, unsigned* never) {
  if (value == static_cast<T>(0x7654321)) *never = 1;
}

static __global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

static __global__ void read_all(const uint4* words, unsigned* never) {
  const uint4 four = words[global_thread()];
  keep(four.x ^ four.y ^ four.z ^ four.w, never);
}

/// Replaces the contents of the L2 cache with the last quarter of `memory`.
inline void flush_cache() {
  constexpr size_t kWords = kMemoryBytes / sizeof(uint4);
  read_all<<<kWords / 4 / 256, 256>>>(reinterpret_cast<uint4*>(memory) + kWords / 4 * 3, sink);
}

enum class Cache : char { warm, cold };

/// The median time in microseconds between two events around `work`. A kernel before them keeps the device busy
/// until the host has issued everything.
template <class Work>
double time_us(Work work, Cache cache = Cache::warm) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));
  std::vector<float> times(9);
  for (float& time : times) {
    if (cache == Cache::cold) flush_cache();
    spin<<<1, 1>>>(2'000'000);
    CUDA_CHECK(cudaEventRecord(start));
    work();
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaEventSynchronize(stop));
    CUDA_CHECK(cudaEventElapsedTime(&time, start, stop));
  }
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  std::sort(times.begin(), times.end());
  return 1000.0 * times[times.size() / 2];
}

/// The cycles that one more round takes. `work` is given a number of rounds, and its fixed costs cancel.
template <class Work>
double cycles_per_round(int rounds, Work work, Cache cache = Cache::warm) {
  return (time_us([&] { work(2 * rounds); }, cache) - time_us([&] { work(rounds); }, cache)) * clock_mhz / rounds;
}

/// Prints one of the card's figures, and returns it.
inline double print(const char* key, double value) {
  std::printf(",\n    \"%s\": %g", key, std::round(value * 100) / 100);
  return value;
}
