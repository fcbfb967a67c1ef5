// Task 18/envelope: find out why three kernels that process a radio signal are slow, and make the whole job fast.
//   Read:     handouts/18-profiling.md#envelope
//   Profile:  ./cudalab run 18/envelope --profile
//   Check:    ./cudalab check 18/envelope
//   Build:    nvcc -std=c++17 -I common labs/18-profiling/envelope.cu -o envelope

#include <algorithm>
#include <cstdio>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"

constexpr int block_size = 256;

__device__ float power_of(float re, float im) { return re * re + im * im; }
__device__ float smoothed(float left, float middle, float right) { return 0.25f * (left + right) + 0.5f * middle; }

// TODO: profile the program, name the limit of the three kernels, and remove it.

__global__ void power_kernel(const float* re, const float* im, float* power, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) power[i] = power_of(re[i], im[i]);
}

__global__ void smooth_kernel(const float* power, float* mean, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) mean[i] = smoothed(power[max(i - 1, 0)], power[i], power[min(i + 1, n - 1)]);
}

__global__ void root_kernel(const float* mean, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = sqrtf(mean[i]);
}

/// Sets out[i] to sqrt(0.25 * p[i - 1] + 0.5 * p[i] + 0.25 * p[i + 1]), where p[i] = re[i] * re[i] + im[i] * im[i].
/// p[-1] means p[0], and p[n] means p[n - 1]. 0 <= n <= 500,000,000. `re` and `im` must not change.
/// The workspace has room for 2 * n floats, and you need not use it. All pointers come from cudaMalloc.
/// For n = 524,288, the predicted time must be at most 100 microseconds. The technique points need 80 microseconds,
/// and at most 81,920 sectors of stores.
void envelope(const float* device_re, const float* device_im, float* device_out,
              [[maybe_unused]] float* device_workspace, int n) {
  if (n == 0) return;
  const int blocks = (n + block_size - 1) / block_size;
  float* device_power = device_workspace;
  float* device_mean = device_workspace + n;
  power_kernel<<<blocks, block_size>>>(device_re, device_im, device_power, n);
  smooth_kernel<<<blocks, block_size>>>(device_power, device_mean, n);
  root_kernel<<<blocks, block_size>>>(device_mean, device_out, n);
  CUDA_CHECK(cudaGetLastError());
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const int n = demo::size_argument(argc, argv, 524'288, 500'000'000);
  std::vector<float> host_re(n, 0.0f), host_im(n, 0.0f);
  host_re[n / 2] = 6.0f;  // one short pulse
  host_im[n / 2] = 8.0f;
  labkit::DeviceArray<float> re(host_re), im(host_im), out(n), workspace(2 * static_cast<std::size_t>(n));

  demo::print_time("envelope", [&] { envelope(re.data(), im.data(), out.data(), workspace.data(), n); });
  printf("around the pulse:");
  for (int i = std::max(n / 2 - 2, 0); i <= std::min(n / 2 + 2, n - 1); ++i) printf(" %.2f", out.at(i));
  printf("\n");
}
