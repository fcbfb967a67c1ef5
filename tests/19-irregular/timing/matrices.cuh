// The three matrices of fast-spmv. Each is square, with 16 nonzeros in an average row, and is the same in every run.
#pragma once

#include <cmath>
#include <speed/kit/device.cuh>
#include <vector>

namespace timing {

enum class Pattern { banded, random, power_law };

constexpr int mean_row_length = 16;
constexpr int real_rows = 3'125'000;

/// A number above 0 and below 1.
inline double fraction(std::uint64_t seed, std::uint64_t index) {
  return (static_cast<double>(random_bits(seed, index) >> 32) + 0.5) * 0x1p-32;
}

/// The simulator predicts the time from a matrix of this size. It must behave like a part of the real one, so it has
/// the real one's longest row, and uses its first columns as often.
inline bool stands_for_real_matrix(int n) { return n > real_rows / 16 && n < real_rows / 8; }

inline int longest_real_row() {
  int longest = 0;
  for (int row = 0; row < real_rows; ++row) longest = fraction(1, row) < fraction(1, longest) ? row : longest;
  return longest;
}

/// The length of a row is in proportion to this.
inline double row_weight(Pattern pattern, int row, int n) {
  if (pattern == Pattern::banded) return 1;
  const double u = fraction(1, row);
  if (pattern == Pattern::random) return 0.5 + u;
  return std::pow(std::max(u, 0.5 / n), -2.0 / 3) - 1;  // a Pareto distribution, moved to start at 0
}

struct Matrix {
  std::vector<int> row_starts;
  std::vector<int> columns;
  std::vector<int> rows;  ///< Of each nonzero, for the check.

  Matrix(Pattern pattern, int n, int nonzeros) : row_starts(n + 1), columns(nonzeros), rows(nonzeros) {
    const int whole = stands_for_real_matrix(n) ? real_rows : n;
    const int first_row = whole > n ? std::clamp(longest_real_row() - n / 2, 0, whole - n) : 0;
    std::vector<double> weight_before(n + 1);
    for (int row = 0; row < n; ++row)
      weight_before[row + 1] = weight_before[row] + row_weight(pattern, first_row + row, whole);
    for (int row = 0; row <= n; ++row) row_starts[row] = std::lround(weight_before[row] / weight_before[n] * nonzeros);
    for (int row = 0; row < n; ++row) fill_row(pattern, row, n, whole);
  }

 private:
  /// The columns of a row increase, unless it is longer than n, or they come from a `whole` matrix that is larger.
  void fill_row(Pattern pattern, int row, int n, int whole) {
    const int length = row_starts[row + 1] - row_starts[row], unused = std::max(whole - length, 0);
    for (int place = 0, k = row_starts[row]; place < length; ++place, ++k) {
      const double u = (place + fraction(2, k)) / length;
      // With the cube, the lengths of the columns follow the same power law as those of the rows.
      const double spread = pattern == Pattern::power_law ? u * u * u : u;
      const int skipped =
          pattern == Pattern::banded ? std::clamp(row - length / 2, 0, unused) : static_cast<int>(spread * unused);
      rows[k] = row;
      const int column = std::min(skipped + place, whole - 1);
      columns[k] = column < n ? column : n / 4 + column % (n - n / 4);
    }
  }
};

}  // namespace timing
