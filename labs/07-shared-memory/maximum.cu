// Task 07/maximum: the largest element of an array of any length, in two launches.
//   Read:   handouts/07-shared-memory.md#maximum
//   Check:  ./cudalab check 07/maximum
//   Build:  nvcc -std=c++17 -I common labs/07-shared-memory/maximum.cu -o maximum

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <labkit/check.hpp>
#include <vector>

constexpr int block_size = 256;

/// Leaves the largest of each block's share of the values in block_maxima[blockIdx.x]. Right on any number of blocks.
__global__ void block_maximum_kernel(const float* values, int n, float* block_maxima) {
  // TODO: find this thread's largest value with a grid-stride loop, and then the block's with a tree.
}

/// Returns the largest of n finite values, which are in device memory and stay unchanged. They may all be negative.
/// Makes at most two launches, the first of many blocks that use shared memory, and finds the answer on the device.
/// 1 <= n <= 1,000,000,000. Frees what it allocates.
float maximum(const float* device_values, int n) {
  // TODO: launch the kernel on the values, and again, as one block, on the blocks' maxima.
  return 0.0f;
}

// The rest is yours to change: it is never run for marks.

int main() {
  constexpr int n = 10000;
  std::vector<float> values(n);
  for (int i = 0; i < n; ++i) values[i] = -5.0f - std::abs(i - 7000);  // a peak of -5

  float* device_values = nullptr;
  CUDA_CHECK(cudaMalloc(&device_values, n * sizeof(float)));
  CUDA_CHECK(cudaMemcpy(device_values, values.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  printf("the largest of %d values is %g\n", n, maximum(device_values, n));
  CUDA_CHECK(cudaFree(device_values));
}
