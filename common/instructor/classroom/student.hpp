#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace cudalab::classroom {

enum class Origin { plain, canvas, moodle };

constexpr std::string_view name_of(Origin platform) {
  constexpr std::array<std::string_view, 3> names = {"plain", "Canvas", "Moodle"};
  return names.at(static_cast<std::size_t>(platform));
}

struct Student {
  std::string id{};
  std::string name{};
  std::optional<bool> late{};  ///< Nothing where the platform does not say.
  bool excused = false;
  bool in_roster = false;
  bool draft = false;   ///< The platform says that the work was uploaded, and never submitted.
  std::string group{};  ///< Set only if the work was handed in for a group.
};

}  // namespace cudalab::classroom
