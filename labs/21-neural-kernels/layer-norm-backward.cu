// Task 21/layer-norm-backward (extra): the gradients of layer normalization.
//   Read:   handouts/21-neural-kernels.md#the-backward-pass
//   Check:  ./cudalab check 21/layer-norm-backward
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/layer-norm-backward.cu -o layer-norm-backward

#include <cmath>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

// TODO: write one kernel for grad_in, which needs sums along each row, and one for grad_gamma and grad_beta, which
// need sums down each column.

/// `means` and `rstds` hold each row's mean and 1 / sqrt(variance + epsilon), as the forward pass found them. For each
/// element, let n = (in - mean) * rstd and g = grad_out * gamma. Sets
///   grad_in            to rstd * (g - (the row's mean of g) - n * (the row's mean of g * n)),
///   grad_gamma[column] to the column's sum of grad_out * n, and
///   grad_beta[column]  to the column's sum of grad_out.
/// A result may be off by 1e-4 times the sum of the absolute values of its terms. The outputs start uninitialized.
/// The matrices are stored row by row. rows >= 0, 1 <= columns <= 2^16, and rows * columns <= 2^30.
/// All pointers point to device memory. The inputs must not change.
/// For grad_in, each row has a warp or a block of its own. The loads of the matrices are coalesced, and there are at
/// most 16 loads for each element, counting all arrays. With 64 rows or more, there is at most one global atomic for
/// every 4 elements.
void layer_norm_backward(const float* device_in, const float* device_means, const float* device_rstds,
                         const float* device_gamma, const float* device_grad_out, float* device_grad_in,
                         float* device_grad_gamma, float* device_grad_beta, int rows, int columns) {
  // TODO: launch your kernels.
}

// The code below is not graded. You may change it.

/// The forward pass of one row on the CPU, with beta = 0, and a loss whose gradient is `grad_out`.
struct Forward {
  double mean = 0, rstd = 0, loss = 0;

  Forward(const std::vector<float>& in, const std::vector<float>& gamma, const std::vector<float>& grad_out) {
    double variance = 0;
    for (const double x : in) mean += x / in.size();
    for (const double x : in) variance += (x - mean) * (x - mean) / in.size();
    rstd = 1 / std::sqrt(variance + 1e-5);
    for (size_t i = 0; i < in.size(); ++i) loss += grad_out[i] * (in[i] - mean) * rstd * gamma[i];
  }
};

int main() {
  constexpr int columns = 4;
  const std::vector<float> in = {1, 2, 4, 9}, gamma = {1, 2, 1, 0.5f}, grad_out = {3, -1, 2, 1};
  const Forward forward(in, gamma, grad_out);
  const std::vector<float> means(1, forward.mean), rstds(1, forward.rstd);
  const labkit::DeviceArray<float> device_in(in), device_means(means), device_rstds(rstds), device_gamma(gamma);
  const labkit::DeviceArray<float> device_grad_out(grad_out), grad_in(columns), grad_gamma(columns), grad_beta(columns);
  layer_norm_backward(device_in.data(), device_means.data(), device_rstds.data(), device_gamma.data(),
                      device_grad_out.data(), grad_in.data(), grad_gamma.data(), grad_beta.data(), 1, columns);

  // A gradient check: change one input a little in each direction, and measure how the loss changes.
  constexpr float step = 1.0f / 256;
  std::vector<double> measured(columns);
  for (int i = 0; i < columns; ++i) {
    std::vector<float> above = in, below = in;
    above[i] += step;
    below[i] -= step;
    measured[i] = (Forward(above, gamma, grad_out).loss - Forward(below, gamma, grad_out).loss) / (2 * step);
  }
  demo::print("grad_in", grad_in.to_host(), columns);
  demo::print("measured", measured, columns);
  demo::print("grad_gamma", grad_gamma.to_host(), columns);
  demo::print("grad_beta", grad_beta.to_host(), columns);
}
