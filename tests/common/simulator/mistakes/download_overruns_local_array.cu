// expect: out-of-bounds
// says: `host`
// The local array holds half of the results.
int main(int argc, char**) {
  const int n = 15 + argc;
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemset(device, 0, n * sizeof(float));
  float host[2][4];
  cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);  // <- here
  cudaFree(device);
}
