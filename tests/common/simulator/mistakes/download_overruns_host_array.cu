// expect: out-of-bounds
// says: 32 bytes allocated here
// The host keeps room for one total per block, but the download asks for one value per thread.
#include <cstdio>
#include <cstdlib>

__global__ void squares(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i * i;
}

int main() {
  const int blocks = 8, threads = 64;
  int* result = (int*)malloc(blocks * sizeof(int));
  int* d_out;
  cudaMalloc(&d_out, blocks * threads * sizeof(int));
  squares<<<blocks, threads>>>(d_out);
  cudaMemcpy(result, d_out, blocks * threads * sizeof(int), cudaMemcpyDeviceToHost);  // <- here
  printf("%d\n", result[3]);
  cudaFree(d_out);
  free(result);
  return 0;
}
