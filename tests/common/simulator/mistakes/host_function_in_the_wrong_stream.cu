// expect: missing-sync
// A host function is ordered only after the work of its own stream.
#include <cstdio>

__global__ void put(int* value) { *value = 7; }

void show(void* value) { printf("%d\n", *static_cast<int*>(value)); }  // <- here

int main() {
  int* value = nullptr;
  cudaMallocHost(&value, sizeof(int));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  put<<<1, 1, 0, streams[0]>>>(value);
  cudaLaunchHostFunc(streams[1], show, value);
  for (int i : {1, 0}) cudaStreamSynchronize(streams[i]);
  cudaFreeHost(value);
}
