// expect: missing-sync
// says: cudaFreeAsync frees it
// The free may run before the kernel.
__global__ void put(int* value) { *value = 7; }

int main() {
  cudaStream_t first = nullptr, second = nullptr;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  int* value = nullptr;
  cudaMallocAsync(&value, sizeof(int), first);
  cudaStreamSynchronize(first);
  put<<<1, 1, 0, first>>>(value);
  cudaFreeAsync(value, second);  // <- here
  cudaDeviceSynchronize();
}
