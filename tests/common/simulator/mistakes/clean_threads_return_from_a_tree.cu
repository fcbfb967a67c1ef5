// expect: clean
// Threads run inner loops of different lengths between barriers, and return once they have no more work.
#include "device_array.cuh"

__global__ void total(int* out) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = 0;
  for (int half = 32; half > 0; half /= 2) {
    for (int i = 0; i < t % 3; ++i) ++sums[t];
    __syncthreads();
    if (t >= half) return;
    sums[t] += sums[t + half];
  }
  *out = sums[0];
}

int main() {
  const DeviceArray<int> out(1);
  total<<<1, 64>>>(out.get());
  return out.download()[0] == 63 + 31 + 15 + 7 + 3 + 1 ? 0 : 1;
}
