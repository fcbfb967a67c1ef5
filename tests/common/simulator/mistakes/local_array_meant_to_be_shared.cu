// expect: uninitialized-read
// Without __shared__, each thread has its own tile, and copies out an element that it never wrote.
#include "device_array.cuh"

__global__ void reverse(int* data) {
  int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x];  // <- here
}

int main() {
  const DeviceArray<int> data(counting(64));
  reverse<<<1, 64>>>(data.get());
  cudaDeviceSynchronize();
}
