#pragma once

#include "grader/harness/harness.hpp"

/// \file
/// Inputs in CSR format, for the products and for the search.

namespace cudalab::sparse_tests {

constexpr Memory device = Memory::device;
constexpr std::uint64_t word = 4;

using Lengths = std::vector<int>;

/// The positions of a square matrix's nonzeros, which are also the edges of a graph.
struct Structure {
  std::string about;
  std::vector<int> row_starts{0};
  std::vector<int> columns{};

  int n() const { return static_cast<int>(row_starts.size()) - 1; }
  int nonzeros() const { return row_starts.back(); }
  int length(int row) const { return row_starts[row + 1] - row_starts[row]; }
  void end_row() { row_starts.push_back(static_cast<int>(columns.size())); }
};

/// A row's columns are different from each other, and in no order. No row may be longer than the number of rows.
inline Structure scattered(std::string about, const Lengths& lengths) {
  Structure matrix{std::move(about)};
  const int n = static_cast<int>(lengths.size());
  const std::vector<int> shuffled = random_permutation(n);
  for (const int length : lengths) {
    const int first = random_int(0, n - 1);
    for (int place = 0; place < length; ++place) matrix.columns.push_back(shuffled[(first + place) % n]);
    matrix.end_row();
  }
  return matrix;
}

/// n rows, whose lengths go round the cycle.
inline Lengths cycling(int n, const Lengths& cycle) {
  Lengths lengths(n);
  for (int row = 0; row < n; ++row) lengths[row] = cycle[row % cycle.size()];
  return lengths;
}

inline Lengths with_row(Lengths lengths, int row, int length) {
  lengths[row] = length;
  return lengths;
}

}  // namespace cudalab::sparse_tests
