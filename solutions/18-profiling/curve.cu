// Task 18/curve: find out why the evaluation of a Bezier curve is slow, and make it fast.
//   Read:     handouts/18-profiling.md#curve
//   Profile:  ./cudalab run 18/curve --profile
//   Check:    ./cudalab check 18/curve
//   Build:    nvcc -std=c++17 -I common labs/18-profiling/curve.cu -o curve

#include <cstdio>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"

constexpr int block_size = 256;
constexpr int max_points = 20;

/// The value that is the fraction t of the way from a to b.
__device__ float mix(float a, float b, float t) { return a + t * (b - a); }

/// De Casteljau's algorithm. Each round mixes every value with the next, which leaves one value fewer.
__global__ void curve_kernel(const float* points, int count, const float* times, float* heights, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float t = times[i];

  // TODO: profile the program, name the limit of this kernel, and remove it.
  float values[max_points];
  // <solution>
  // <starter> for (int k = 0; k < count; ++k) values[k] = points[k];
  // <starter> for (int live = count - 1; live > 0; --live) {
  // <starter>   for (int k = 0; k < live; ++k) values[k] = mix(values[k], values[k + 1], t);
  // <starter> }
  // After unrolling, every index is a constant, so `values` is in registers. `count` appears only in conditions.
#pragma unroll
  for (int k = 0; k < max_points; ++k) values[k] = k < count ? points[k] : 0.0f;
#pragma unroll
  for (int live = max_points - 1; live > 0; --live) {
    if (live >= count) continue;  // the same in all threads, so no warp diverges
#pragma unroll
    for (int k = 0; k < live; ++k) values[k] = mix(values[k], values[k + 1], t);
  }
  // </solution>
  heights[i] = values[0];
}

/// Sets heights[i] to the value at times[i] of the Bezier curve with `count` control points, to within 0.00002.
/// The points are from -1 to 1, and the times from 0 to 1. 1 <= count <= 20, and 0 <= n <= 1,000,000,000.
/// All pointers come from cudaMalloc. The points and the times must not change.
/// For n = 32,768 and any count, the predicted time must be at most 34 microseconds. The technique points need
/// 24 microseconds.
void evaluate_curve(const float* device_points, int count, const float* device_times, float* device_heights, int n) {
  if (n == 0) return;
  const int blocks = (n + block_size - 1) / block_size;
  curve_kernel<<<blocks, block_size>>>(device_points, count, device_times, device_heights, n);
  CUDA_CHECK(cudaGetLastError());
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const int n = demo::size_argument(argc, argv, 32'768, 1'000'000'000);
  std::vector<float> host_points(max_points, 0.0f), host_times(n);
  for (int k = max_points / 2; k < max_points; ++k) host_points[k] = 1.0f;
  for (int i = 0; i < n; ++i) host_times[i] = static_cast<float>(i) / static_cast<float>(n);
  labkit::DeviceArray<float> points(host_points), times(host_times), heights(n);

  demo::print_time("evaluate_curve",
                   [&] { evaluate_curve(points.data(), max_points, times.data(), heights.data(), n); });
  for (const int i : {0, n / 4, n / 2, n - 1}) printf("t = %.2f: %.3f\n", host_times[i], heights.at(i));
}
