#pragma once

#include <array>
#include <string_view>

namespace cudalab::course {

/// What points are given for. `large` tests run on a GPU only, and carry none.
enum class Part { ordinary, edge, clean, technique, large };

inline constexpr std::array marked_parts = {Part::ordinary, Part::edge, Part::clean, Part::technique};

constexpr std::string_view name_of(Part part) {
  constexpr std::array<std::string_view, 5> names = {"ordinary", "edge", "clean", "technique", "large"};
  return names.at(static_cast<std::size_t>(part));
}

}  // namespace cudalab::course
