// Task 05/mend-race: a function whose answer depends on which thread runs first.
//   Read:   handouts/05-events-errors.md#mend-race
//   Check:  ./cudalab check 05/mend-race
//   Build:  nvcc -std=c++17 -I common labs/05-events-errors/mend-race.cu -o mend-race

#include <cstdio>
#include <labkit/check.hpp>

__global__ void rotate_kernel(const float* in, float* out, int n, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[(i + shift) % n];
}

/// Moves n values in device memory `shift` places to the left; those that fall off the front come back at the end.
/// Many threads share the work. 0 <= n <= 2^30. shift is any int from 0 up, and may be larger than n.
/// Frees anything that it allocates.
void rotate(float* device_values, int n, int shift) {
  if (n == 0) return;
  shift %= n;  // so that i + shift fits in an int
  const int block_size = 256;
  const int blocks = (n + block_size - 1) / block_size;

  // TODO: mend the race.
  // <solution>
  // <starter> rotate_kernel<<<blocks, block_size>>>(device_values, device_values, n, shift);
  // <starter> CUDA_CHECK(cudaGetLastError());
  // Every element is read by one thread and written by another, so the reads need a copy that nobody writes.
  const size_t bytes = n * sizeof(float);
  float* device_before = nullptr;
  CUDA_CHECK(cudaMalloc(&device_before, bytes));
  CUDA_CHECK(cudaMemcpy(device_before, device_values, bytes, cudaMemcpyDeviceToDevice));

  rotate_kernel<<<blocks, block_size>>>(device_before, device_values, n, shift);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaFree(device_before));  // waits for the kernel
  // </solution>
}

// The rest is yours to change: it is never run for marks.

int main() {
  constexpr int n = 10;
  float values[n];
  for (int i = 0; i < n; ++i) values[i] = i;

  float* device_values = nullptr;
  CUDA_CHECK(cudaMalloc(&device_values, sizeof(values)));
  CUDA_CHECK(cudaMemcpy(device_values, values, sizeof(values), cudaMemcpyHostToDevice));

  rotate(device_values, n, /*shift=*/3);

  CUDA_CHECK(cudaMemcpy(values, device_values, sizeof(values), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_values));
  for (const float value : values) printf("%3g", value);
  printf("\n");
}
