// expect: out-of-bounds
// says: Pass `host`, with no &
// The copy would overwrite the pointer, although it fits there.
int main(int argc, char**) {
  const int n = 15 + argc;
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemset(device, 0, n * sizeof(float));
  float result = 0;
  float* host = &result;
  cudaMemcpy(&host, device, sizeof(float), cudaMemcpyDeviceToHost);  // <- here
  cudaFree(device);
}
