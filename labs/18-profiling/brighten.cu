// Task 18/brighten: find out why brightening a picture is slow, and make it fast.
//   Read:     handouts/18-profiling.md#brighten
//   Profile:  ./cudalab run 18/brighten --profile
//   Check:    ./cudalab check 18/brighten
//   Build:    nvcc -std=c++17 -I common labs/18-profiling/brighten.cu -o brighten

#include <cstdio>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"

constexpr int block_size = 512;

__device__ unsigned char brighter(unsigned char pixel, int amount) { return min(pixel + amount, 255); }

// TODO: profile the program, name the limit of this kernel, and remove it. You may change the launch too.
constexpr int pixels_per_block = block_size;

__global__ void brighten_kernel(const unsigned char* in, unsigned char* out, int n, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = brighter(in[i], amount);
}

/// Sets out[i] to in[i] + amount, or to 255 if that is less. 0 <= amount <= 255, and 0 <= n <= 1,000,000,000.
/// The pointers come from two calls of cudaMalloc. `in` must not change.
/// For n = 2,097,152, the predicted time must be at most 75 microseconds. The technique points need 45 microseconds.
void brighten(const unsigned char* device_in, unsigned char* device_out, int n, int amount) {
  if (n == 0) return;
  const int blocks = (n + pixels_per_block - 1) / pixels_per_block;
  brighten_kernel<<<blocks, block_size>>>(device_in, device_out, n, amount);
  CUDA_CHECK(cudaGetLastError());
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const int n = demo::size_argument(argc, argv, 2'097'152, 1'000'000'000);
  std::vector<unsigned char> picture(n);
  for (int i = 0; i < n; ++i) picture[i] = i % 256;
  labkit::DeviceArray<unsigned char> in(picture), out(n);

  demo::print_time("brighten", [&] { brighten(in.data(), out.data(), n, 40); });
  for (const int i : {0, n / 3, n - 1}) printf("%3d becomes %3d\n", picture[i], out.at(i));
}
