#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "support/files.hpp"

namespace cudalab::inline support {

/// What a process and all its descendants use now.
struct TreeUsage {
  std::vector<pid_t> processes;  ///< Parents before their children.
  std::uint64_t resident_bytes = 0;
  double seconds_queued = 0;  ///< The longest that one of their threads has waited for a free core.
};

TreeUsage usage_of_tree(pid_t root);

/// Whether a folder holds more than this, or something that cannot be measured.
bool holds_more_than(const fs::path& folder, std::uint64_t bytes, std::size_t files);

}  // namespace cudalab::inline support
