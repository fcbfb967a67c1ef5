// expect: clean
// A host function keeps the stream waiting until the host has queued all of its work.
#include <mutex>

std::mutex gate;

__global__ void put(int* value) { *value = 7; }

void pass(void*) { const std::lock_guard lock(gate); }

int main() {
  int* value = nullptr;
  cudaMallocHost(&value, sizeof(int));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, put);  // loads the kernel now: a GPU would wait for the host function to do so
  gate.lock();
  cudaLaunchHostFunc(stream, pass, nullptr);
  put<<<1, 1, 0, stream>>>(value);
  const cudaError_t held_up = cudaStreamQuery(stream);
  gate.unlock();
  cudaStreamSynchronize(stream);
  const bool right = held_up == cudaErrorNotReady && *value == 7;
  cudaStreamDestroy(stream);
  cudaFreeHost(value);
  return right ? 0 : 1;
}
