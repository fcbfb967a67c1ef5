// expect: clean
// notes: none
// Fills of bytes, the padding of structures, and a clock that is read after a wait.
#include <chrono>

struct Padded {
  double value;
  char tag;
};

__global__ void set(Padded* items) {
  items[threadIdx.x].value = 1;
  items[threadIdx.x].tag = 'a';
}

int main() {
  bool* flags = nullptr;
  int* distances = nullptr;
  Padded *items = nullptr, host[8];
  cudaMalloc(&flags, 64);
  cudaMalloc(&distances, 64);
  cudaMalloc(&items, sizeof(host));
  cudaMemset(flags, 1, 64);
  for (const int pattern : {0, -1, 0xFF, 0x7F, 0x3F, 0x3F3F3F3F}) cudaMemset(distances, pattern, 64);

  const auto start = std::chrono::steady_clock::now();
  set<<<1, 8>>>(items);
  cudaMemcpy(host, items, sizeof(host), cudaMemcpyDeviceToHost);
  const auto end = std::chrono::steady_clock::now();
  cudaFree(flags);
  cudaFree(distances);
  cudaFree(items);
  return end >= start ? 0 : 1;
}
