// expect: uninitialized-read
// The optimiser unrolls the loop, sees that the sum is undefined, and leaves an empty kernel.
#include "device_array.cuh"

__global__ void add_four(const int* in, int* out) {
  int sum;
  for (int i = 0; i < 4; ++i) {
    sum += in[i];  // <- here
  }
  *out = sum;
}

int main() {
  const DeviceArray<int> in(counting(4)), out(1);
  add_four<<<1, 1>>>(in.get(), out.get());
  cudaDeviceSynchronize();
}
