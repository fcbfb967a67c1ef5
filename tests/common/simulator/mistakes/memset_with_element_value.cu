// expect: note
// says: becomes 16843009, not 1
// cudaMemset fills bytes, so every weight becomes 0x01010101 and not 1.
#include <cstdio>

__global__ void triple(int* weights) { weights[threadIdx.x] *= 3; }

int main() {
  const int n = 16;
  int weights[n];
  int* d_weights;
  cudaMalloc(&d_weights, sizeof(weights));
  cudaMemset(d_weights, 1, sizeof(weights));  // <- here
  triple<<<1, n>>>(d_weights);
  cudaMemcpy(weights, d_weights, sizeof(weights), cudaMemcpyDeviceToHost);
  printf("%d (should be 3)\n", weights[0]);
  cudaFree(d_weights);
  return 0;
}
