// Task 21/online-softmax: find the maximum and the sum of a row in the same pass.
//   Read:   handouts/21-neural-kernels.md#the-online-softmax
//   Check:  ./cudalab check 21/online-softmax
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/online-softmax.cu -o online-softmax

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <labkit/check.hpp>
#include <numeric>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

/// Each block handles one row.
__global__ void online_softmax_kernel(const float* in, float* out, int columns) {
  // TODO: in one loop, keep the maximum of this thread's elements and the sum of their exponentials. Combine the
  // threads' results. Store the probabilities in a second loop.
}

/// Sets each row of `out` to the softmax of that row of `in`. A result may be off by 1e-4 of its value, plus 1e-30.
/// An input is any finite float, or -INFINITY, which gives 0. A row that holds only -INFINITY gives a row of zeros.
/// The matrices are stored row by row. rows >= 0, 1 <= columns <= 2^20, and rows * columns <= 2^30.
/// Both pointers point to device memory. The input must not change.
/// Each row has a warp or a block of its own. The loads are coalesced, and there are at most 2 for each element, even
/// if a row is too long for shared memory. Each result is stored once.
void online_softmax(const float* device_in, float* device_out, int rows, int columns) {
  // TODO: launch the kernel.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int tokens = 50257;  // GPT-2 gives a score to each token that it knows
  std::vector<float> scores(tokens, 100.0f);
  scores[40000] = 112.0f;  // a thread meets this maximum late, when its sum is already large
  const labkit::DeviceArray<float> device_scores(scores), device_probabilities(scores.size());
  online_softmax(device_scores.data(), device_probabilities.data(), 1, tokens);

  const std::vector<float> probabilities = device_probabilities.to_host();
  printf("token 40000 has the probability %.4f\n", probabilities[40000]);
  printf("all %d add up to %.4f\n", tokens, std::accumulate(probabilities.begin(), probabilities.end(), 0.0));
}
