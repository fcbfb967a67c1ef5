// expect: uninitialized-read
// Only the even threads choose a place. The wild address of the others is a consequence.
#include "device_array.cuh"

__global__ void gather(const int* in, const int* places, int* out) {
  int place;
  if (threadIdx.x % 2 == 0) place = places[threadIdx.x];
  out[threadIdx.x] = in[place];  // <- here
}

int main() {
  const DeviceArray<int> in(counting(32)), out(32);
  gather<<<1, 32>>>(in.get(), in.get(), out.get());
  cudaDeviceSynchronize();
}
