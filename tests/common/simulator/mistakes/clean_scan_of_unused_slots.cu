// expect: clean
// One warp scans 32 slots of which 3 were written; nothing from the other 29 reaches a result.
#include <cstdio>

__global__ void offsets(int* out) {
  __shared__ int totals[32];
  int lane = threadIdx.x;
  if (lane < 3) totals[lane] = 10;
  __syncthreads();
  int running = totals[lane];
  for (int step = 1; step < 32; step *= 2) {
    int before = __shfl_up_sync(0xffffffff, running, step);
    if (lane >= step) running += before;
  }
  if (lane < 3) out[lane] = running;
}

int main() {
  int out[3], *d_out;
  cudaMalloc(&d_out, sizeof(out));
  offsets<<<1, 32>>>(d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", out[0], out[1], out[2]);
  cudaFree(d_out);
  return out[2] == 30 ? 0 : 1;
}
