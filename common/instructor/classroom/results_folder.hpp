#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "instructor/classroom/store.hpp"

namespace cudalab::classroom {

/// The folder that `--out` names, held by one run at a time.
class ResultsFolder {
 public:
  /// Throws SetupError if writing there would destroy any of `inputs`, a stranger's files or another lab's marks.
  /// Calls `waiting` before it waits for another run.
  ResultsFolder(const fs::path& folder, const std::vector<fs::path>& inputs, const std::vector<course::Task>& tasks,
                const std::function<void()>& waiting);
  ~ResultsFolder();
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;

  /// Needs no lock, so the tasks of a Slurm array use it too.
  static Store store_in(const fs::path& folder) { return Store(fs::canonical(folder) / ".state"); }

  const fs::path& path() const { return path_; }
  const Store& store() const { return store_; }
  /// For files that only this run needs.
  fs::path spool() const { return store_.folder() / "run/spool"; }
  /// Where the outputs are written, until they are complete.
  fs::path draft() const { return store_.folder() / "run/draft"; }

  /// Saves a copy of grades.csv if somebody has changed it since it was written. Returns the copy's path.
  std::optional<fs::path> rescue_edits() const;
  /// Replaces the last run's outputs with the draft's.
  void publish() const;

 private:
  fs::path path_;
  Store store_;
  std::optional<FileLock> lock_;
};

}  // namespace cudalab::classroom
