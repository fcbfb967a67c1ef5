// expect: note
// says: reads a clock
// The host's clock is read straight after the launch, so a GPU would time only the launch.
#include <chrono>
#include <cstdio>

__global__ void churn(float* out) {
  float x = threadIdx.x;
  for (int i = 0; i < 200000; ++i) x = x * 0.999f + 1.0f;
  out[threadIdx.x] = x;
}

int main() {
  float* d_out;
  cudaMalloc(&d_out, 32 * sizeof(float));
  auto before = std::chrono::steady_clock::now();
  churn<<<1, 32>>>(d_out);
  auto after = std::chrono::steady_clock::now();  // <- here
  printf("%g ms\n", std::chrono::duration<double, std::milli>(after - before).count());
  cudaFree(d_out);
  return 0;
}
