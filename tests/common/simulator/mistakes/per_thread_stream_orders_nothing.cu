// expect: missing-sync
// Wrong: the per-thread stream does not synchronise with other streams. The legacy one does.
#include <cstdio>
__global__ void put(int* p) { *p = 7; }
__global__ void get(int* p, int* q) { *q = *p; }
int main() {
  int *p, *q;
  cudaMalloc(&p, 4);
  cudaMalloc(&q, 4);
  cudaStream_t s;
  cudaStreamCreate(&s);
  put<<<1, 1, 0, cudaStreamPerThread>>>(p);
  get<<<1, 1, 0, s>>>(p, q);  // <- here
  cudaDeviceSynchronize();
  cudaStreamDestroy(s);
  cudaFree(p);
  cudaFree(q);
}
