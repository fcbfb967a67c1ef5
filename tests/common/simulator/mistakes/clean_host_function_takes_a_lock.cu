// expect: clean
// Correct CUDA: a host function runs later, on a thread of the driver's. The producer holds its lock while it queues.
#include <cstdio>
#include <mutex>
std::mutex guard;
int outstanding = 0;
void done(void*) {
  std::lock_guard<std::mutex> lock(guard);
  --outstanding;
}
__global__ void work() {}
int main() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  {
    std::lock_guard<std::mutex> lock(guard);
    ++outstanding;
    work<<<1, 1, 0, s>>>();
    cudaLaunchHostFunc(s, done, nullptr);
  }
  cudaStreamSynchronize(s);
  printf("outstanding %d\n", outstanding);
  cudaStreamDestroy(s);
  return outstanding;
}
