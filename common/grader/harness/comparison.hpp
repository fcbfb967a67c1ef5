#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/harness/compare.hpp"
#include "protocol/simulation.hpp"

/// \file
/// How two arrays differ, and how to tell a student. Autograders do not include this.

namespace cudalab::inline harness {

bool is_close(long double got, long double expected, const Tolerance& tolerance, std::size_t index);

/// Two arrays of one size, cell by cell. A cell is one element, which may hold several fields.
struct Comparison {
  const Numbers& got;
  const Numbers& expected;
  const Tolerance& tolerance;
  std::string fresh_device_bytes{};
  std::optional<Operation> launch{};                 ///< The call's last.
  std::vector<std::shared_ptr<Buffer>> arguments{};  ///< The call's arrays.
  bool launches_known = true;                        ///< False on a GPU, and for a task that is not CUDA.

  std::size_t cells() const { return got.shape.size(); }
  std::size_t fields() const { return cells() == 0 ? 1 : got.size() / cells(); }
  /// Whether one cell of `got` agrees with a cell of `expected`.
  bool agrees(std::size_t got_cell, std::size_t expected_cell) const;
  bool is_wrong(std::size_t cell) const { return !agrees(cell, cell); }
  /// Whether it holds poison, or what it held before the call.
  bool is_untouched(std::size_t cell) const;
  std::size_t first_wrong() const;
  std::size_t wrong_count() const;
  /// "sum[15]", or "out at row 2, column 3".
  std::string cell_name(std::size_t cell) const;
};

/// Names the pattern of the wrong cells, with its likely cause.
Finding find_pattern(const Comparison& comparison);

/// The values around the first wrong cell, and a map of all the wrong ones.
std::string draw_difference(const Comparison& comparison);

/// The same for a page, where the map is a picture, and can be finer.
CellMap map_difference(const Comparison& comparison);

/// The fewest significant digits, from 6, that tell two numbers apart.
int digits_to_distinguish(long double a, long double b);
std::string format_number(long double value, int digits);

}  // namespace cudalab::inline harness
