#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>

#include "speed/kit/interposer.cuh"
#include "speed/kit/program.hpp"

/// \file
/// Loops on the device, for making inputs and checking outputs. Counts leave out the kernels of this namespace.

namespace timing {

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA reported: ") + cudaGetErrorString(status));
}

inline double device_attribute(cudaDeviceAttr which) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

using DeviceMemory = std::unique_ptr<void, cudaError_t (*)(void*)>;

inline DeviceMemory allocate(size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, std::max<size_t>(bytes, 1)));
  return {memory, cudaFree};
}

/// 64 bits that look random, and are the same for the same arguments: the finaliser of SplitMix64.
__host__ __device__ inline std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + index * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

constexpr int loop_block_size = 256;

inline int loop_blocks(size_t n) { return static_cast<int>(std::min<size_t>(n / loop_block_size + 1, 4096)); }

template <class Action>
__global__ void each_index_kernel(size_t n, Action action) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) action(i);
}

template <class Term>
__global__ void total_kernel(size_t n, Term term, unsigned long long* total) {
  unsigned long long sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += term(i);
  for (int reach = 16; reach > 0; reach /= 2) sum += __shfl_down_sync(~0U, sum, reach);
  if (threadIdx.x % 32 == 0 && sum != 0) atomicAdd(total, sum);
}

template <class T>
T download(const T* device_value) {
  T value;
  require(cudaMemcpy(&value, device_value, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

/// Calls the `__device__` lambda for each index below n.
template <class Action>
void each_index(size_t n, Action action) {
  each_index_kernel<<<loop_blocks(n), loop_block_size>>>(n, action);
  require(cudaGetLastError());
}

/// Adds up the lambda's whole numbers, modulo 2^64. With a lambda that returns bool, it counts.
template <class Term>
std::uint64_t total(size_t n, Term term) {
  static const DeviceMemory memory = allocate(sizeof(unsigned long long));
  auto* sum = static_cast<unsigned long long*>(memory.get());
  require(cudaMemset(sum, 0, sizeof(*sum)));
  total_kernel<<<loop_blocks(n), loop_block_size>>>(n, term, sum);
  require(cudaGetLastError());
  return download(sum);
}

/// A check's verdict: empty if nothing is wrong, or else as in "7 of 4096 cells are wrong".
inline std::string complaint(std::uint64_t wrong, size_t of, const std::string& what) {
  return wrong == 0 ? "" : std::to_string(wrong) + " of " + std::to_string(of) + " " + what;
}

}  // namespace timing
