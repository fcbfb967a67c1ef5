#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/lab.hpp"

namespace cudalab::cli {

/// Notices saved files by reading them. The kernel's notices miss a Windows drive under WSL and network folders, and
/// lose a file that an editor saves by renaming.
class SaveWatcher {
 public:
  SaveWatcher(fs::path root, std::vector<course::Task> tasks);

  /// The index of a task whose files have changed, and have stood still since the last look.
  /// Looks at the `current` task each time, and at a few of the others.
  std::optional<std::size_t> saved_task(std::size_t current);

  /// Takes the task's files, and those of tasks that share them, as seen.
  void accept(std::size_t index);

 private:
  bool exists(std::size_t index) const;
  bool has_settled(std::size_t index);

  fs::path root_;
  std::vector<course::Task> tasks_;
  std::vector<std::string> accepted_;
  std::vector<std::string> last_seen_;
  std::size_t next_other_ = 0;
};

}  // namespace cudalab::cli
