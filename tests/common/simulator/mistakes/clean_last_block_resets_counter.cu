// expect: clean
// The block with the last ticket adds the partial sums and clears the ticket counter for the next launch.
#include <cstdio>

__device__ unsigned finished = 0;

__global__ void total(volatile int* partial, int* answer) {
  partial[blockIdx.x] = blockIdx.x + 1;
  __threadfence();
  if (atomicInc(&finished, gridDim.x) == gridDim.x - 1) {
    int sum = 0;
    for (int b = 0; b < gridDim.x; ++b) sum += partial[b];
    *answer = sum;
    finished = 0;
  }
}

int main() {
  int *d_partial, *d_answer, answer;
  cudaMalloc(&d_partial, 4 * sizeof(int));
  cudaMalloc(&d_answer, sizeof(int));
  for (int round = 0; round < 2; ++round) total<<<4, 1>>>(d_partial, d_answer);
  cudaMemcpy(&answer, d_answer, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", answer);
  cudaFree(d_partial);
  cudaFree(d_answer);
  return answer == 10 ? 0 : 1;
}
