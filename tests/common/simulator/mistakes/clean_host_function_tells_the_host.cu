// expect: clean
// The host learns from a host function that the result is there: asleep, then by spinning.
#include <atomic>
#include <future>

__global__ void put(int* value) { *value = 7; }

int main() {
  int* results = nullptr;
  cudaMallocHost(&results, 2 * sizeof(int));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);

  std::promise<void> promise;
  put<<<1, 1, 0, stream>>>(results);
  cudaLaunchHostFunc(stream, [](void* data) { static_cast<std::promise<void>*>(data)->set_value(); }, &promise);
  promise.get_future().wait();
  int total = results[0];

  std::atomic<bool> done = false;
  put<<<1, 1, 0, stream>>>(results + 1);
  const auto tell = [](cudaStream_t, cudaError_t, void* data) { *static_cast<std::atomic<bool>*>(data) = true; };
  cudaStreamAddCallback(stream, tell, &done, 0);
  while (!done) continue;
  total += results[1];

  cudaStreamDestroy(stream);
  cudaFreeHost(results);
  return total == 14 ? 0 : 1;
}
