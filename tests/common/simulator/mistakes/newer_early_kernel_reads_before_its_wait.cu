// expect: missing-sync
// device: h100
// says: before it waits for the previous kernel
#include "device_array.cuh"

__global__ void produce(int* values) {
  cudaTriggerProgrammaticLaunchCompletion();
  values[threadIdx.x] = 1;
}

__global__ void consume(const int* factors, const int* values, int* out) {
  const int value = values[threadIdx.x];
  cudaGridDependencySynchronize();
  out[threadIdx.x] = factors[threadIdx.x] * value;
}

int main() {
  const DeviceArray<int> factors(counting(64)), values(64), out(64);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {dim3(1), dim3(64), 0, nullptr, &early, 1};
  produce<<<1, 64>>>(values.get());  // <- here
  cudaLaunchKernelEx(&config, consume, factors.get(), values.get(), out.get());
  return cudaDeviceSynchronize();
}
