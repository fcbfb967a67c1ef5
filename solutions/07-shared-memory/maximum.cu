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
  // <solution>
  float largest = -INFINITY;  // loses to every value, so a thread with no share changes nothing
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) largest = fmaxf(largest, values[i]);

  __shared__ float partial[block_size];
  const int self = threadIdx.x;
  partial[self] = largest;
  for (int half = block_size / 2; half > 0; half /= 2) {  // block_size is a power of two
    __syncthreads();  // a slot must be written, above or by the last round, before another thread reads it
    if (self < half) partial[self] = fmaxf(partial[self], partial[self + half]);
  }
  if (self == 0) block_maxima[blockIdx.x] = partial[0];
  // </solution>
}

/// Returns the largest of n finite values, which are in device memory and stay unchanged. They may all be negative.
/// Makes at most two launches, the first of many blocks that use shared memory, and finds the answer on the device.
/// 1 <= n <= 1,000,000,000. Frees what it allocates.
float maximum(const float* device_values, int n) {
  // TODO: launch the kernel on the values, and again, as one block, on the blocks' maxima.
  // <solution>
  // <starter> return 0.0f;
  constexpr int max_blocks = 1024;  // enough to fill a large GPU, and little work for the second launch
  const int blocks = std::min(max_blocks, (n + block_size - 1) / block_size);
  float* device_block_maxima = nullptr;
  float* device_largest = nullptr;
  CUDA_CHECK(cudaMalloc(&device_block_maxima, blocks * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&device_largest, sizeof(float)));

  block_maximum_kernel<<<blocks, block_size>>>(device_values, n, device_block_maxima);
  CUDA_CHECK(cudaGetLastError());
  // Starts only when every block of the first launch has ended.
  block_maximum_kernel<<<1, block_size>>>(device_block_maxima, blocks, device_largest);
  CUDA_CHECK(cudaGetLastError());

  float answer = 0.0f;
  CUDA_CHECK(cudaMemcpy(&answer, device_largest, sizeof(float), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_block_maxima));
  CUDA_CHECK(cudaFree(device_largest));
  return answer;
  // </solution>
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
