#pragma once

#include <string>
#include <vector>

#include "course/lab.hpp"
#include "speed/manifest.hpp"
#include "toolchain/source.hpp"

namespace cudalab::speed {

/// Something to time: a task's own file, a rung of its ladder, or a variant.
struct TimedAnswer {
  course::Task task{};
  std::string name{};  ///< Of the rung or the variant. Empty for the task's own file.
  std::vector<toolchain::Source> sources{};
  std::string why_not{};  ///< Set if it must not be run.
  bool attempted = true;  ///< False for a missing file and for an untouched starter.
  bool full_marks = true;
};

/// The task's files in `tree`, which is laid out like labs/.
TimedAnswer read_answer(const fs::path& root, const course::Task& task, const fs::path& tree);

/// The files solutions/NN-name/TASK/N-name.cu, from the lowest rung up.
std::vector<TimedAnswer> read_ladder(const fs::path& root, const course::Task& task);

TimedAnswer make_variant(TimedAnswer answer, const Variant& variant);

}  // namespace cudalab::speed
