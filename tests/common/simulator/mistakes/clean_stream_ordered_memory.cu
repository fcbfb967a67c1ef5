// expect: clean
// Events and the default stream order the allocation, the uses and the free.
__global__ void put(int* value) { *value = 7; }

int main() {
  cudaStream_t first = nullptr, second = nullptr;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  int* value = nullptr;
  cudaEvent_t allocated = nullptr;
  cudaEventCreate(&allocated);
  cudaMallocAsync(&value, sizeof(int), first);
  cudaEventRecord(allocated, first);
  cudaStreamWaitEvent(second, allocated);
  put<<<1, 1, 0, second>>>(value);
  put<<<1, 1>>>(value);
  put<<<1, 1, 0, cudaStreamPerThread>>>(value);
  cudaFreeAsync(value, nullptr);
  cudaDeviceSynchronize();
}
