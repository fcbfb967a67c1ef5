// Task 21/fast-softmax (challenge): a softmax that takes no longer than a copy of its input.
//   Read:   handouts/21-fast-softmax.md
//   Check:  ./cudalab check 21/fast-softmax
//   Time:   ./cudalab bench 21/fast-softmax
//   Build:  nvcc -std=c++17 -O3 -I common labs/21-neural-kernels/fast-softmax.cu -o fast-softmax

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <labkit/check.hpp>
#include <numeric>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

// TODO: start with your online softmax. Then apply the handout's optimizations in order.

/// Sets each row of `out` to the softmax of that row of `in`. A result may be off by 1e-4 of its value, plus 1e-30.
/// An input is any finite float, or -INFINITY, which gives 0. A row that holds only -INFINITY gives a row of zeros.
/// The matrices are stored row by row. rows >= 0, 1 <= columns <= 2^20, and rows * columns <= 2^30.
/// Both pointers point to device memory, and are multiples of 256 bytes. The input must not change.
/// Uses the default stream, and may return before its kernels finish. Does not use CUB or Thrust.
void fast_softmax(const float* device_in, float* device_out, int rows, int columns) {
  // TODO: launch your kernel.
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const long rows = argc == 3 ? strtol(argv[1], nullptr, 10) : 16;
  const long columns = argc == 3 ? strtol(argv[2], nullptr, 10) : 4096;
  if ((argc != 1 && argc != 3) || rows < 1 || columns < 1 || columns > (1 << 20) || rows > (1 << 30) / columns) {
    fprintf(stderr, "Give no arguments, or the rows and the columns: at most 2^20 columns, and 2^30 elements.\n");
    return EXIT_FAILURE;
  }
  std::vector<float> scores(rows * columns);
  for (size_t i = 0; i < scores.size(); ++i) scores[i] = 1000.0f + i % 7;
  const labkit::DeviceArray<float> device_scores(scores), device_probabilities(scores.size());

  fast_softmax(device_scores.data(), device_probabilities.data(), rows, columns);

  const std::vector<float> probabilities = device_probabilities.to_host();
  printf("%ld rows of %ld scores: on average, a row adds up to %.4f\n", rows, columns,
         std::accumulate(probabilities.begin(), probabilities.end(), 0.0) / rows);
}
