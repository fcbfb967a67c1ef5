// Task 19/fast-spmv (challenge): multiply any sparse matrix by a vector, as fast as cuSPARSE.
//   Read:   handouts/19-fast-spmv.md
//   Check:  ./cudalab check 19/fast-spmv
//   Time:   ./cudalab bench 19/fast-spmv --sweep
//   Build:  nvcc -std=c++17 -O3 -arch=sm_75 -I common labs/19-irregular/fast-spmv.cu -o fast-spmv

#include <labkit/check.hpp>

#include "demo.hpp"

// TODO: start from your kernel in spmv-warp.cu, and apply the handout's optimizations in order.

/// Returns the size in bytes of the workspace that fast_spmv needs: from 0 to 16 * nonzeros + 2^24.
size_t fast_spmv_workspace(int nonzeros) {
  // TODO: return enough bytes for whatever your kernels pass to each other.
  return 0;
}

/// Sets y = A x, where A is a matrix of n rows and n columns in CSR format, and nonzeros = row_starts[n]. A row may
/// have any length, and its columns may be in any order. An empty row gives 0. 0 <= n, nonzeros <= 2^30.
/// The arrays and the workspace are in device memory, start at a multiple of 256 bytes, and do not overlap. Only y and
/// the workspace may change, and both may contain any values when the call begins.
/// Uses the default stream, and may return before its kernels finish.
void fast_spmv(const int* device_row_starts, const int* device_columns, const float* device_values,
               const float* device_x, float* device_y, int n, int nonzeros, void* device_workspace) {
  // TODO: launch your kernels.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int most_nonzeros = 4096 * 128;  // in the matrices of demo.hpp
  const labkit::DeviceArray<char> workspace(fast_spmv_workspace(most_nonzeros));
  demo::time_products(
      [&](const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n,
          int nonzeros) { fast_spmv(row_starts, columns, values, x, y, n, nonzeros, workspace.data()); });
}
