// expect: clean
// Correct on a GPU: cuRAND's manual recommends the dynamic ordering for speed, and refuses it only for host generators.
#include <curand.h>
#include <cstdio>
int main() {
  float* d;
  cudaMalloc(&d, 4096);
  curandGenerator_t g;
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  printf("ordering %d\n", curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DYNAMIC));
  printf("generate %d\n", curandGenerateNormal(g, d, 1024, 0, 1));
  curandDestroyGenerator(g);
  cudaFree(d);
}
