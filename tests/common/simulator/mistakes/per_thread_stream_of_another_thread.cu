// expect: missing-sync
// Joining a host thread does not wait for its stream, and each thread has its own.
#include <thread>

__global__ void put(int* value) { *value = 7; }

int main() {
  int* value = nullptr;
  cudaMallocManaged(&value, sizeof(int));
  std::thread([&] { put<<<1, 1, 0, cudaStreamPerThread>>>(value); }).join();
  cudaStreamSynchronize(cudaStreamPerThread);
  const int result = *value;  // <- here
  cudaFree(value);
  return result;
}
