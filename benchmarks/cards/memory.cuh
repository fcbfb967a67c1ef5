// The L2 cache, device memory and the atomic units, which all SMs share.
#pragma once

#include "stopwatch.cuh"

inline __device__ unsigned bits_of(unsigned word) { return word; }
inline __device__ unsigned bits_of(uint4 words) { return words.x | words.y | words.z | words.w; }

/// Each warp reads one line after another, each as soon as the last has come. All the memory holds zeros.
template <class Word>
__global__ void chase_far(const Word* words, unsigned mask, int rounds, unsigned* never) {
  unsigned at = global_thread();
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    at = (at + gridDim.x * blockDim.x + bits_of(__ldcg(&words[at]))) & mask;
  }
  keep(at, never);
}

/// Lanes are `stride` words apart, and the warps go round and round within `mask`.
template <bool kStores>
__global__ void stream_through_l2(unsigned* words, unsigned stride, unsigned mask, int rounds, unsigned* never) {
  unsigned sum = 0;
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) {
    unsigned* word = words + ((global_thread() + round * 37 * 32 * 129) * stride & mask);
    if (kStores) {
      asm volatile("st.global.cg.u32 [%0], %1;" : : "l"(word), "r"(round) : "memory");
    } else {
      sum ^= __ldcg(word);
    }
  }
  keep(sum, never);
}

template <bool kStores>
__global__ void sweep(uint4* words, size_t count, unsigned* never) {
  uint4 four[4];
  const size_t first = blockIdx.x * 1024 + threadIdx.x;
  for (int i = 0; i < 4; ++i) four[i] = words[first + i * 256];
  for (int i = 0; i < 4; ++i) {
    if (kStores) {
      words[count + first + i * 256] = four[i];
    } else {
      keep(four[i].x ^ four[i].y ^ four[i].z ^ four[i].w, never);
    }
  }
}

static __global__ void read_one_word_of(const unsigned* words, unsigned stride, unsigned* never) {
  keep(words[global_thread() * stride], never);
}

template <class T>
__global__ void add_to_global(T* sums, unsigned mask, int rounds) {
  for (int round = 0; round < rounds; ++round) atomicAdd(&sums[scramble(global_thread() * rounds + round) & mask], 1);
}

static __global__ void chase_by_atomics(unsigned* words, bool fenced, int rounds, unsigned* never) {
  unsigned at = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    at = (at + 32 + atomicExch(&words[at], 0)) % 65536;
    if (fenced) __threadfence();
  }
  keep(at, never);
}

/// The cycles of one dependent load, while `blocks` blocks of `threads` threads do the same.
template <class Word = unsigned>
double far_latency(Cache cache, int blocks, int threads) {
  const size_t bytes = cache == Cache::cold ? kMemoryBytes / 2 : 1 << 20;
  const auto* words = reinterpret_cast<Word*>(memory);
  const int rounds = static_cast<int>(std::min<size_t>(1000, kMemoryBytes / 4 / (sizeof(Word) * blocks * threads)));
  const auto mask = static_cast<unsigned>(bytes / sizeof(Word) - 1);
  const auto work = [&](int n) { chase_far<<<blocks, threads>>>(words, mask, n, sink); };
  return cycles_per_round(rounds, work, cache) - 4 * alu_latency;  // without the arithmetic on the address
}

/// Cycles for each request of an SM, when `blocks` SMs use the L2 cache.
template <bool kStores>
double l2_interval(int blocks, unsigned stride) {
  const auto work = [&](int n) {
    stream_through_l2<kStores><<<blocks, 1024>>>(memory, stride, (1 << 19) - 1, n, sink);
  };
  return cycles_per_round(256, work) / 32;
}

template <bool kStores>
double sweep_us(size_t bytes, Cache cache) {
  const size_t count = bytes / sizeof(uint4);
  return time_us([&] { sweep<kStores><<<count / 1024, 256>>>(reinterpret_cast<uint4*>(memory), count, sink); }, cache);
}

static __global__ void read_again_and_again(const uint4* words, int rounds, unsigned* never) {
  unsigned sum = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) sum ^= bits_of(words[round % 64 * 1024 + threadIdx.x]);
  keep(sum, never);
}

/// Cycles for each sector, when one SM reads more than its L1 cache holds.
inline double port_read_interval() {
  const auto* words = reinterpret_cast<uint4*>(memory);
  return cycles_per_round(256, [&](int n) { read_again_and_again<<<1, 1024>>>(words, n, sink); }) / 512;
}

/// The largest array that is read at least half-way between the speed of device memory and that of the L2 cache.
inline double usable_l2_kib(double bytes_per_us) {
  const size_t step = device.l2CacheSize / 32 / 16384 * 16384;
  double best_saving = 0;
  size_t best = step;
  for (size_t bytes = step; bytes <= static_cast<size_t>(device.l2CacheSize); bytes += step) {
    const double saving = (sweep_us<false>(bytes, Cache::cold) - sweep_us<false>(bytes, Cache::warm)) * bytes_per_us;
    if (saving > best_saving) best_saving = saving, best = bytes;
  }
  return static_cast<double>(best) / 1024;
}

inline void measure_memory() {
  const int all = device.multiProcessorCount;
  print("port_read_sector_interval", port_read_interval());
  print("port_read_line_interval", l2_interval<false>(1, 33) / 32);
  print("port_write_sector_interval", l2_interval<true>(1, 1) / 4);
  print("port_write_line_interval", l2_interval<true>(1, 33) / 32);
  const size_t part = device.l2CacheSize / 8 / 16384 * 16384;
  const double bytes_per_us = 2 * part / (sweep_us<false>(3 * part, Cache::warm) - sweep_us<false>(part, Cache::warm));
  print("l2_read_sector_interval", 32 * all * clock_mhz / bytes_per_us);
  print("l2_read_line_interval", l2_interval<false>(all, 33) / 32);
  print("l2_write_sector_interval", l2_interval<true>(all, 1) / 4);
  print("l2_write_line_interval", l2_interval<true>(all, 33) / 32);
  CUDA_CHECK(cudaMemset(memory, 0, kMemoryBytes));

  constexpr size_t kBytes = kMemoryBytes / 8;
  const double read = 2 * kBytes / (sweep_us<false>(3 * kBytes, Cache::cold) - sweep_us<false>(kBytes, Cache::cold));
  const double copy = 2 * kBytes / (sweep_us<true>(3 * kBytes, Cache::cold) - sweep_us<true>(kBytes, Cache::cold));
  print("dram_gb_per_s", read / 1000);
  print("dram_turnaround", read / copy - 2);
  const auto sparse = [](int lines) { read_one_word_of<<<lines / 512, 512>>>(memory, 32, sink); };
  print("dram_burst_sectors", std::round(cycles_per_round(1 << 21, sparse, Cache::cold) / clock_mhz * read / 32));
  print("usable_l2_kib", usable_l2_kib(read));

  l2_latency = print("l2_latency", far_latency(Cache::warm, 8, 32));
  const double dram = print("dram_latency", far_latency(Cache::cold, 8, 32));
  // A queue's delay grows as load / (1 - load). These warps ask for about two thirds of the bandwidth.
  const int warps = std::clamp(static_cast<int>(0.75 * read / clock_mhz * dram / (512.0 * all)), 1, 32);
  const double loaded = far_latency<uint4>(Cache::cold, all, 32 * warps);
  const double load = 512.0 * warps * all / loaded / (read / clock_mhz);
  print("dram_queue_latency", (loaded - far_latency<uint4>(Cache::cold, 8, 32)) * (1 - load) / load);

  const auto atomic = [&](auto* sums, unsigned mask) {
    return cycles_per_round(4, [&](int n) { add_to_global<<<all, 1024>>>(sums, mask, n); }) / 1024;
  };
  print("atomic_interval", atomic(memory, 0) / all);
  print("float_atomic_interval", atomic(reinterpret_cast<float*>(memory), 0) / all);
  print("l2_atomic_sector_interval", atomic(memory, (1 << 19) - 1));
  CUDA_CHECK(cudaMemset(memory, 0, kMemoryBytes));
  const auto exchange = [](bool fenced) {
    return cycles_per_round(1000, [&](int n) { chase_by_atomics<<<1, 1>>>(memory, fenced, n, sink); });
  };
  print("fence_latency", exchange(true) - exchange(false));
  print("atomic_latency", exchange(false) - 4 * alu_latency);
}
