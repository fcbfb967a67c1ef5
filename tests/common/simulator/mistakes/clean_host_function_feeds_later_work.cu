// expect: clean
// Later work in a stream waits for a slow host function, and uses what it wrote.
#include <unistd.h>

__global__ void twice(int* value) { *value *= 2; }

void add_one(void* value) {
  usleep(30'000);
  ++*static_cast<int*>(value);
}

int main() {
  int* value = nullptr;
  cudaMallocHost(&value, sizeof(int));
  *value = 0;
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaLaunchHostFunc(stream, add_one, value);
  twice<<<1, 1, 0, stream>>>(value);
  cudaLaunchHostFunc(stream, add_one, value);
  twice<<<1, 1>>>(value);  // the default stream waits for the other
  cudaDeviceSynchronize();
  const int result = *value;
  cudaStreamDestroy(stream);
  cudaFreeHost(value);
  return result == 6 ? 0 : 1;
}
