#pragma once

#include <string>
#include <vector>

#include "instructor/editions/edition.hpp"

namespace cudalab::editions {

struct Update {
  bool first = false;  ///< There was no edition before.
  int written = 0;
  int removed = 0;
  std::vector<std::string> notes{};  ///< One for each file that both the course and the student have changed.
};

/// Writes the edition into a folder that is empty or holds an earlier one. No file that somebody has changed or added
/// is ever replaced or removed. After an interruption, the next call finishes the job.
Update write_edition(const Edition& edition, const fs::path& folder);

}  // namespace cudalab::editions
