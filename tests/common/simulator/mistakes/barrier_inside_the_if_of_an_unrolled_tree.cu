// expect: barrier-divergence
// The optimised code has no loop, and only the last block, long after the kernel's start, makes the mistake.
#include "device_array.cuh"

__device__ void add_pair(int* sums, int half) {
  sums[threadIdx.x] += sums[threadIdx.x + half];
  __syncthreads();  // <- here
}

__global__ void total(int* data) {
  __shared__ int sums[64];
  sums[threadIdx.x] = data[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  if (blockIdx.x + 1 < gridDim.x) return;
#pragma unroll
  for (int half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half) add_pair(sums, half);
  }
  if (threadIdx.x == 0) data[blockIdx.x * 64] = sums[0];
}

int main() {
  const DeviceArray<int> data(counting(64 * 500));
  total<<<500, 64>>>(data.get());
  cudaDeviceSynchronize();
}
