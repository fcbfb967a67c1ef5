// expect: note
// says: printf buffer
// The kernel prints more than the device can hold.
#include <cstdio>

__global__ void chatter() { printf("%900d\n", threadIdx.x); }

int main() {
  chatter<<<40, 256>>>();  // <- here
  cudaDeviceSynchronize();
}
