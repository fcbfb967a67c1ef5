// expect: missing-sync
// Wrong: queuing a host function waits for nothing, so the host reads *out too early.
#include <cstdio>
__global__ void work(int* p) { *p = 7; }
void nothing(void*) {}
int main() {
  int* out;
  cudaMallocHost(&out, 4);
  *out = 0;
  cudaStream_t s;
  cudaStreamCreate(&s);
  work<<<1, 1, 0, s>>>(out);
  cudaLaunchHostFunc(s, nothing, nullptr);
  printf("%d\n", *out);  // <- here
  cudaStreamSynchronize(s);
  cudaStreamDestroy(s);
  cudaFreeHost(out);
}
