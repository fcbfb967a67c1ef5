// expect: barrier-divergence
// Every thread meets the barrier once, but the two warps meet it in different rounds.
#include "device_array.cuh"

__global__ void take_turns(int* out) {
  for (int turn = 0; turn < 2; ++turn) {
    if (threadIdx.x / 32 != turn) continue;
    out[threadIdx.x] = turn;
    __syncthreads();  // <- here
  }
}

int main() {
  const DeviceArray<int> out(64);
  take_turns<<<1, 64>>>(out.get());
  cudaDeviceSynchronize();
}
