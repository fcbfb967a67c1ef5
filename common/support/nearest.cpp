#include <algorithm>

#include "support/text.hpp"

namespace cudalab::inline support {
namespace {

/// Letters added, dropped, changed or swapped with a neighbour.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> slips(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& fewest = slips[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      fewest =
          std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1, slips[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) fewest = std::min(fewest, slips[i - 2][j - 2] + 1);
    }
  }
  return slips.back().back();
}

}  // namespace

std::optional<std::string> nearest(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_name = 80;
  constexpr std::size_t shortest_part = 3;
  const std::string plain = lower_case(typed.substr(0, longest_name));

  std::optional<std::string> best;
  const std::size_t most_slips = (plain.size() + 1) / 3;
  std::size_t fewest = most_slips + 1;
  for (const std::string& candidate : candidates) {
    std::size_t slips = slips_between(plain, lower_case(candidate));
    if (plain.size() >= shortest_part && contains(candidate, plain)) slips = std::min(slips, most_slips);
    if (slips >= fewest) continue;
    fewest = slips;
    best = candidate;
  }
  return best;
}

}  // namespace cudalab::inline support
