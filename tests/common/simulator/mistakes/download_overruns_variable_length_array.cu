// expect: out-of-bounds
// says: has 60 bytes
// The length is known only as the program runs, and is one too small.
int main(int argc, char**) {
  const int n = 15 + argc;
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemset(device, 0, n * sizeof(float));
  float host[n - 1];
  cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);  // <- here
  cudaFree(device);
}
