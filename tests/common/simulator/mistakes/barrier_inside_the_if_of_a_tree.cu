// expect: barrier-divergence
// Threads with no work go round the loop without meeting its barrier, and touch no memory after it.
#include "device_array.cuh"

__global__ void total(const int* in, int* out) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = in[t];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) {
      sums[t] += sums[t + half];
      __syncthreads();  // <- here
    }
  }
  if (t == 0) *out = sums[0];
}

int main() {
  const DeviceArray<int> in(counting(64)), out(1);
  total<<<1, 64>>>(in.get(), out.get());
  cudaDeviceSynchronize();
}
