// Helpers for the main functions of lab 21. The grader does not run them.
#pragma once

#include <cstdio>
#include <labkit/check.hpp>
#include <labkit/device_array.hpp>
#include <vector>

namespace demo {

/// Prints a matrix that is stored row by row.
template <class T>
void print(const char* name, const std::vector<T>& values, int columns, int decimals = 3) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (i % columns == 0) std::printf("%-10s", i == 0 ? name : "");
    std::printf(" %9.*f", decimals, static_cast<double>(values[i]));
    if ((i + 1) % columns == 0) std::printf("\n");
  }
}

}  // namespace demo
