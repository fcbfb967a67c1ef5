// expect: missing-sync
// says: cudaMallocAsync allocates it
// The kernel may run before its memory exists.
__global__ void put(int* value) { *value = 7; }

int main() {
  cudaStream_t first = nullptr, second = nullptr;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  int* value = nullptr;
  cudaMallocAsync(&value, sizeof(int), first);
  put<<<1, 1, 0, second>>>(value);  // <- here
  cudaDeviceSynchronize();
  cudaFreeAsync(value, second);
  cudaDeviceSynchronize();
}
