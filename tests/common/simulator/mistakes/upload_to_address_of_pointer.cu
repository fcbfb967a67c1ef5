// expect: bad-api-call
// says: Pass `device`, with no &
// cudaMalloc takes the address of the pointer, but cudaMemcpy does not.
int main() {
  const float host[4] = {1, 2, 3, 4};
  float* device = nullptr;
  cudaMalloc(&device, sizeof(host));
  cudaMemcpy(&device, host, sizeof(host), cudaMemcpyHostToDevice);  // <- here
  cudaFree(device);
}
