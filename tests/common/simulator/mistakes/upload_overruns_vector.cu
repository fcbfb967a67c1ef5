// expect: out-of-bounds
// says: its source
// The vector is one element short.
#include <vector>

int main(int argc, char**) {
  const int n = 15 + argc;
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemset(device, 0, n * sizeof(float));
  const std::vector<float> host(n - 1);
  cudaMemcpy(device, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);  // <- here
  cudaFree(device);
}
