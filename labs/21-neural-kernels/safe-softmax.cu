// Task 21/safe-softmax: turn each row of scores into probabilities, without overflow.
//   Read:   handouts/21-neural-kernels.md#softmax
//   Check:  ./cudalab check 21/safe-softmax
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/safe-softmax.cu -o safe-softmax

#include <cfloat>
#include <cmath>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

/// Each block handles one row.
__global__ void safe_softmax_kernel(const float* in, float* out, int columns) {
  // TODO: go through the row three times: for its maximum, for the sum of the exponentials, and to store the results.
}

/// Sets each row of `out` to the softmax of that row of `in`. A result may be off by 1e-4 of its value, plus 1e-30.
/// An input is any finite float, or -INFINITY, which gives 0. A row that holds only -INFINITY gives a row of zeros.
/// The matrices are stored row by row. rows >= 0, 1 <= columns <= 2^20, and rows * columns <= 2^30.
/// Both pointers point to device memory. The input must not change.
/// Each row has a warp or a block of its own. The loads are coalesced, and there are at most 4 for each element.
void safe_softmax(const float* device_in, float* device_out, int rows, int columns) {
  // TODO: launch the kernel.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int rows = 4, columns = 3;
  constexpr float masked = -INFINITY;
  const std::vector<float> in = {1, 2, 3, 1001, 1002, 1003, 5, 5, masked, masked, masked, masked};
  const labkit::DeviceArray<float> device_in(in), device_out(in.size());
  safe_softmax(device_in.data(), device_out.data(), rows, columns);
  demo::print("in", in, columns, 0);
  demo::print("out", device_out.to_host(), columns);
}
