// Task 21/int8-matvec: store each weight in one byte, and multiply the matrix by a vector.
//   Read:   handouts/21-neural-kernels.md#weights-of-8-bits
//   Check:  ./cudalab check 21/int8-matvec
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/int8-matvec.cu -o int8-matvec

#include <cstdint>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

/// Each block handles one row.
__global__ void quantize_kernel(const float* weights, int8_t* quantized, float* scales, int columns) {
  // TODO: find the row's scale and store it. Then divide each weight by the scale, and round it.
}

/// Each warp handles one row.
__global__ void int8_matvec_kernel(const int8_t* quantized, const float* scales, const float* x, float* y, int rows,
                                   int columns) {
  // TODO: load four weights as a char4 and four values of x as a float4, and add up the products in a float.
}

// For both functions: the matrices are stored row by row. rows >= 0, `columns` is a multiple of 4 from 4 to 2^16, and
// rows * columns <= 2^30. All pointers come from cudaMalloc. The inputs must not change.

/// Sets scales[row] to the largest absolute value in that row of `weights`, divided by 127. Sets each element of
/// `quantized` to weight / scale, rounded to the nearest integer. Halfway between two integers, either is right.
/// A row of zeros gets the scale 0, and its elements are 0. The absolute value of any other row's largest weight is
/// from 1e-20 to 1e20.
/// Each row has a warp or a block of its own. The loads are coalesced, and there are at most 3 for each weight.
void quantize(const float* device_weights, int8_t* device_quantized, float* device_scales, int rows, int columns) {
  // TODO: launch quantize_kernel.
}

/// Sets y[row] to the sum of scales[row] * quantized[row][column] * x[column] over all columns. A result may be off by
/// 1e-5 times the sum of the absolute values of these products.
/// Each row has a warp or a block of its own. The loads of `quantized` and x are coalesced, and each fetches four or
/// more values. No copy of the matrix is stored in global memory.
void int8_matvec(const int8_t* device_quantized, const float* device_scales, const float* device_x, float* device_y,
                 int rows, int columns) {
  // TODO: launch int8_matvec_kernel.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int rows = 3, columns = 4;
  // The last row differs from the first in one weight. That large weight makes the others lose their precision.
  const std::vector<float> weights = {0.3f, -1.27f, 0.052f, 0.8f, 30, -127, 5.2f, 80, 0.3f, -1.27f, 0.052f, 127};
  const std::vector<float> x = {1, 1, 1, 0};
  const labkit::DeviceArray<float> device_weights(weights), device_x(x), device_scales(rows), device_y(rows);
  const labkit::DeviceArray<int8_t> device_quantized(weights.size());
  quantize(device_weights.data(), device_quantized.data(), device_scales.data(), rows, columns);
  int8_matvec(device_quantized.data(), device_scales.data(), device_x.data(), device_y.data(), rows, columns);

  std::vector<float> exact(rows);
  for (int i = 0; i < rows * columns; ++i) exact[i / columns] += weights[i] * x[i % columns];
  demo::print("weights", weights, columns);
  demo::print("quantized", device_quantized.to_host(), columns, 0);
  demo::print("scales", device_scales.to_host(), rows);
  demo::print("y", device_y.to_host(), rows);
  demo::print("exact y", exact, rows);
}
