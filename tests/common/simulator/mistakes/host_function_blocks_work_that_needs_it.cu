// expect: unsupported
// Right on a GPU. The simulator has run the kernel already, and must not give a wrong result in silence.
#include <mutex>

std::mutex gate;

__global__ void put(int* value) { *value = 7; }

void pass(void* value) {
  const std::lock_guard lock(gate);
  *static_cast<int*>(value) = 1;  // <- here
}

int main() {
  int* value = nullptr;
  cudaMallocHost(&value, sizeof(int));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  gate.lock();
  cudaLaunchHostFunc(stream, pass, value);
  put<<<1, 1, 0, stream>>>(value);
  const cudaError_t held_up = cudaStreamQuery(stream);
  gate.unlock();
  cudaStreamSynchronize(stream);
  const bool right = held_up == cudaErrorNotReady && *value == 7;
  cudaStreamDestroy(stream);
  cudaFreeHost(value);
  return right ? 0 : 1;
}
