// Task 21/layer-norm: give each row the mean 0 and the variance 1, then scale and shift it.
//   Read:   handouts/21-neural-kernels.md#layer-normalization
//   Check:  ./cudalab check 21/layer-norm
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/layer-norm.cu -o layer-norm

#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

/// Each block handles one row.
__global__ void layer_norm_kernel(const float* in, const float* gamma, const float* beta, float* out, int columns,
                                  float epsilon) {
  // TODO: find the mean of the row, then its variance, and then store the results.
}

/// Sets out[row][column] to (in[row][column] - mean) * rstd * gamma[column] + beta[column], where mean and variance are
/// those of the row, and rstd = 1 / sqrt(variance + epsilon). The variance is divided by `columns`, and epsilon > 0.
/// The mean may be thousands of times as large as the standard deviation, and the variance may be 0.
/// A result may be off by 1e-4 * (1 + |result|), plus the effect of a relative error of 2e-6 in the mean.
/// The matrices are stored row by row. rows >= 0, 1 <= columns <= 2^16, and rows * columns <= 2^30.
/// All pointers point to device memory. The inputs are from -10,000 to 10,000, and must not change.
/// Each row has a warp or a block of its own. The loads are coalesced, and there are at most 6 for each element,
/// including those of gamma and beta.
void layer_norm(const float* device_in, const float* device_gamma, const float* device_beta, float* device_out,
                int rows, int columns, float epsilon) {
  // TODO: launch the kernel.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int rows = 4, columns = 4;
  const std::vector<float> in = {1, 2, 3, 4, 100, 200, 300, 400, 9001, 9002, 9003, 9004, 7, 7, 7, 7};
  const std::vector<float> gamma(columns, 1.0f), beta(columns, 0.0f);
  const labkit::DeviceArray<float> device_in(in), device_gamma(gamma), device_beta(beta), device_out(in.size());
  layer_norm(device_in.data(), device_gamma.data(), device_beta.data(), device_out.data(), rows, columns, 1e-5f);
  demo::print("in", in, columns, 0);
  demo::print("out", device_out.to_host(), columns);
}
