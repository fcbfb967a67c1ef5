// expect: uninitialized-read
// Each thread counts in an array of its own, which does not start as zeros.
#include "device_array.cuh"

__global__ void count_digits(const int* in, int n, int* out) {
  int counts[10];
  for (int i = 0; i < n; ++i) ++counts[in[i] % 10];  // <- here
  out[threadIdx.x] = counts[threadIdx.x];            // <- here
}

int main() {
  const DeviceArray<int> in(counting(50)), out(10);
  count_digits<<<1, 10>>>(in.get(), 50, out.get());
  cudaDeviceSynchronize();
}
