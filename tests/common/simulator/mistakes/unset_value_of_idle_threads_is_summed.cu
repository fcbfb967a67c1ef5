// expect: uninitialized-read
// Threads without data pass an unset variable through shuffles, shared memory and an atomic, in the last block only.
#include "device_array.cuh"

__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  return value;
}

__global__ void total(const float* in, int n, float* out) {
  __shared__ float sums[2];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value;
  if (i < n) value = in[i];
  const float sum = warp_sum(value);  // <- here
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, sums[0] + sums[1]);
}

int main() {
  const DeviceArray<float> in(counting<float>(6390)), out(1, 0.0F);
  total<<<100, 64>>>(in.get(), 6390, out.get());
  cudaDeviceSynchronize();
}
