// Task 21/bias-gelu: add a bias and apply GELU, in one kernel.
//   Read:   handouts/21-neural-kernels.md#bias-and-gelu
//   Check:  ./cudalab check 21/bias-gelu
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/bias-gelu.cu -o bias-gelu

#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"

/// GELU in the form that GPT-2 uses: 0.5 x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))).
__device__ float gelu(float x) {
  // TODO: compute the formula in float.
  return x;
}

__global__ void bias_gelu_kernel(const float* in, const float* bias, float* out, int rows, int columns) {
  // TODO: load one element, add the bias of its column, apply gelu, and store the result.
}

/// Sets out[row][column] to gelu(in[row][column] + bias[column]), with an error of at most 1e-5 * (1 + |result|).
/// The matrices are stored row by row. rows >= 0, columns >= 1, and rows * columns <= 2^30.
/// The inputs are from -10,000 to 10,000, and must not change. All pointers point to device memory.
/// Launches one kernel, with at least one thread for every 8 elements. It loads each element of `in` once and stores
/// each result once, and its accesses are coalesced.
void bias_gelu(const float* device_in, const float* device_bias, float* device_out, int rows, int columns) {
  // TODO: launch the kernel.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int rows = 2, columns = 4;
  const std::vector<float> in = {-4, -1, 0, 1, -2, 0, 2, 4}, bias = {0, 0, 0.5f, 1};
  const labkit::DeviceArray<float> device_in(in), device_bias(bias), device_out(in.size());
  bias_gelu(device_in.data(), device_bias.data(), device_out.data(), rows, columns);
  demo::print("in", in, columns);
  demo::print("bias", bias, columns);
  demo::print("out", device_out.to_host(), columns);
}
