#pragma once

#include "grader/harness/harness.hpp"

namespace cudalab::inline harness {

/// Asks `size_t function(int n)` for the workspace of the largest array that a challenge allows, and allocates none.
inline void expect_workspace_within_limit(const std::string& function) {
  constexpr std::size_t quarter = 1 << 28, n = 4 * quarter, most = 16 * n + (1 << 24);
  const auto for_a_quarter = call(function, quarter).returned<std::size_t>();
  const auto bytes = call(function, n).returned<std::size_t>();
  const char* why = "Check that the bytes are counted in a size_t. At this n, they do not fit in an int.";
  expect(bytes <= most, "workspace-too-large", fmt::format("it asks for {} bytes, where the limit is {}", bytes, most),
         why);
  // A small workspace may shrink, as when larger arrays get larger tiles. One with room for each element cannot.
  expect(for_a_quarter < quarter || bytes >= for_a_quarter, "workspace-overflows",
         fmt::format("it asks for {} bytes, but for {} when n is a quarter as large", bytes, for_a_quarter), why);
}

}  // namespace cudalab::inline harness
