// expect: stack-overflow
// says: `flags`
// The host's copy of the data is a local array of 16 MB, which is more than the stack holds.
#include <cstdio>

__global__ void mark(int* flags) { flags[threadIdx.x] = 1; }

int main() {
  const int n = 1 << 22;
  int flags[n];  // <- here
  int* d_flags;
  cudaMalloc(&d_flags, sizeof(flags));
  cudaMemset(d_flags, 0, sizeof(flags));
  mark<<<1, 32>>>(d_flags);
  cudaMemcpy(flags, d_flags, sizeof(flags), cudaMemcpyDeviceToHost);
  printf("%d\n", flags[0]);
  cudaFree(d_flags);
  return 0;
}
