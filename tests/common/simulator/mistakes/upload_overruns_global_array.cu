// expect: out-of-bounds
// says: `table`
// The global array is shorter than the device array.
float table[15];

int main(int argc, char**) {
  const int n = 15 + argc;
  float* device = nullptr;
  cudaMalloc(&device, n * sizeof(float));
  cudaMemset(device, 0, n * sizeof(float));

  cudaMemcpy(device, table, n * sizeof(float), cudaMemcpyHostToDevice);  // <- here
  cudaFree(device);
}
