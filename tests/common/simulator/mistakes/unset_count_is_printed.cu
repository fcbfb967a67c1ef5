// expect: uninitialized-read
// What a kernel prints is a result too.
#include <cstdio>

__global__ void count_multiples(int n) {
  int count;
  for (int i = 0; i < n; i += 3) ++count;  // <- here
  printf("%d\n", count);
}

int main() {
  count_multiples<<<1, 1>>>(10);
  cudaDeviceSynchronize();
}
