// expect: out-of-bounds
// says: from byte 4
// The array is long enough, but the copy begins at its second element.
#include <memory>

int main(int argc, char**) {
  const int n = 15 + argc;
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemset(device, 0, n * sizeof(float));
  const std::unique_ptr<float[]> host(new float[n]);
  cudaMemcpy(&host[1], device, n * sizeof(float), cudaMemcpyDeviceToHost);  // <- here
  cudaFree(device);
}
