// expect: uninitialized-read
// The smallest value so far starts as garbage. Only its index is stored, and that may well be right.
#include "device_array.cuh"

__global__ void find_smallest(const int* in, int n, int* index) {
  int smallest;
  for (int i = 0; i < n; ++i) {
    if (in[i] < smallest) {  // <- here
      smallest = in[i];
      *index = i;
    }
  }
}

int main() {
  const DeviceArray<int> in(scrambled(20, 100)), index(1);
  find_smallest<<<1, 1>>>(in.get(), 20, index.get());
  cudaDeviceSynchronize();
}
