// Task 21/half-matvec: a matrix of 16-bit floats times a vector, with the sums in float.
//   Read:   handouts/21-neural-kernels.md#floats-of-16-bits
//   Check:  ./cudalab check 21/half-matvec
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/half-matvec.cu -o half-matvec

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

// These two functions have the same name, so one kernel can convert pairs of either type.
__device__ float2 to_floats(const __half2& pair) { return __half22float2(pair); }
__device__ float2 to_floats(const __nv_bfloat162& pair) { return __bfloat1622float2(pair); }

/// `Pair` is __half2 or __nv_bfloat162. A row of `weights`, and the vector x, each hold `pairs` of them.
/// Each warp handles one row.
template <class Pair>
__global__ void matvec_kernel(const Pair* weights, const Pair* x, float* y, int rows, int pairs) {
  // TODO: let each lane add up its products in a float. Then add up the lanes' sums, and store y[row].
}

/// `T` is the type of one value, and `Pair` is the type of two.
template <class Pair, class T>
void launch_matvec(const T* device_weights, const T* device_x, float* device_y, int rows, int columns) {
  // TODO: convert the two pointers to const Pair*, and launch the kernel.
}

/// Sets y[row] to the sum of weights[row][column] * x[column] over all columns. The products and the sums may be too
/// large for a half. A result may be off by 1e-5 times the sum of the absolute values of its products.
/// The matrix is stored row by row. rows >= 0, `columns` is even and from 2 to 2^16, and rows * columns <= 2^30.
/// All pointers come from cudaMalloc. The inputs must not change.
/// Each row has a warp or a block of its own. The loads are coalesced, and each fetches two or more values.
void half_matvec(const __half* device_weights, const __half* device_x, float* device_y, int rows, int columns) {
  launch_matvec<__half2>(device_weights, device_x, device_y, rows, columns);
}

/// The same for bfloat16. The inputs may be too large or too small for a half, but the products fit in a float.
void bfloat16_matvec(const __nv_bfloat16* device_weights, const __nv_bfloat16* device_x, float* device_y, int rows,
                     int columns) {
  launch_matvec<__nv_bfloat162>(device_weights, device_x, device_y, rows, columns);
}

// The code below is not graded. You may change it.

/// Multiplies a row of 4096 equal weights by a vector of ones.
template <class T>
void show(const char* name, void (*matvec)(const T*, const T*, float*, int, int), float weight) {
  constexpr int columns = 4096;
  const std::vector<T> weights(columns, T(weight)), x(columns, T(1.0f));
  const labkit::DeviceArray<T> device_weights(weights), device_x(x);
  const labkit::DeviceArray<float> device_y(1);
  matvec(device_weights.data(), device_x.data(), device_y.data(), 1, columns);
  printf("%-8s stores %g as %.6f, and %d of them add up to %.1f\n", name, weight, static_cast<float>(weights[0]),
         columns, device_y.to_host()[0]);
}

int main() {
  for (const float weight : {0.1f, 100.0f}) {
    show("half", half_matvec, weight);
    show("bfloat16", bfloat16_matvec, weight);
  }
}
