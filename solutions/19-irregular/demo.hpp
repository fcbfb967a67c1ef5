// What the main functions of lab 19 share: sparse matrices. The grader does not use it.
#pragma once

#include <algorithm>
#include <cstdio>
#include <labkit/check.hpp>
#include <labkit/device_array.hpp>
#include <labkit/timer.hpp>
#include <vector>

namespace demo {

/// Multiplies a matrix of 4096 rows by a vector, and prints whether the result is right, and the time. Row 0 has
/// `first_length` nonzeros, and every other row has `length`. They are next to each other, from the diagonal on.
template <class Multiply>
void time_product(const char* name, int first_length, int length, Multiply multiply) {
  constexpr int n = 4096;
  std::vector<int> row_starts = {0}, columns;
  std::vector<float> values, x(n), expected(n);
  for (int i = 0; i < n; ++i) x[i] = static_cast<float>(i % 7);
  for (int row = 0; row < n; ++row) {
    for (int place = 0; place < (row == 0 ? first_length : length); ++place) {
      columns.push_back((row + place) % n);
      values.push_back(static_cast<float>(1 + place % 3));
      expected[row] += values.back() * x[columns.back()];
    }
    row_starts.push_back(static_cast<int>(columns.size()));
  }

  const labkit::DeviceArray<int> device_row_starts(row_starts), device_columns(columns);
  const labkit::DeviceArray<float> device_values(values), device_x(x), device_y(n);
  labkit::Timer timer;
  float milliseconds = 0.0f;
  for (int run = 0; run < 2; ++run) {  // the first run is a warm-up
    timer.start();
    multiply(device_row_starts.data(), device_columns.data(), device_values.data(), device_x.data(), device_y.data(), n,
             row_starts.back());
    milliseconds = timer.stop();
  }
  std::printf("%-13s %6d nonzeros: %s, %6.1f us\n", name, row_starts.back(),
              device_y.to_host() == expected ? "right" : "WRONG", 1000 * milliseconds);
}

/// Tries `multiply(row_starts, columns, values, x, y, n, nonzeros)` on three kinds of matrix.
template <class Multiply>
void time_products(Multiply multiply) {
  time_product("short rows", 3, 3, multiply);
  time_product("long rows", 128, 128, multiply);
  time_product("one full row", 4096, 3, multiply);
}

}  // namespace demo
