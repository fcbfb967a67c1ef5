// expect: clean
// Lanes read from lanes that have left, and drop what they get.
#include "device_array.cuh"

__global__ void total(const int* in, int n, int* out) {
  if (threadIdx.x >= n) return;
  int sum = in[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x + step < n) sum += other;
  }
  if (threadIdx.x == 0) *out = sum;
}

// Lane 0's sum takes in only the 16 lanes that exist, whatever the others add up.
__global__ void total_of_half_a_warp(const int* in, int* out) {
  int sum = in[threadIdx.x];
  for (int step = 8; step > 0; step /= 2) sum += __shfl_down_sync(0xffff, sum, step);
  if (threadIdx.x == 0) *out = sum;
}

int main() {
  const DeviceArray<int> in(counting(20)), out(2);
  total<<<1, 32>>>(in.get(), 20, out.get());
  total_of_half_a_warp<<<1, 16>>>(in.get(), out.get() + 1);
  return out.download() == std::vector{190, 120} ? 0 : 1;
}
