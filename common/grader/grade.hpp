#pragma once

#include <functional>
#include <vector>

#include "grader/result.hpp"
#include "toolchain/source.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab::grader {

struct Grading {
  toolchain::Toolchain toolchain;
  fs::path root;
  int seed = 0;
  bool stop_at_first_loss = false;  ///< Quicker, and gives the first message but not the true score.
  fs::path feedback{};  ///< For files that the student should open. By default they lie beside the answer's build.
  /// Called once an answer has its marks, as with award_speed_bonus.
  std::function<void(const Grading&, const std::vector<toolchain::Source>&, TaskResult&)> award_bonus{};
  bool pictures = false;  ///< Whether to keep a call's samples in each result's picture data.
};

/// The name of the lab's autograder, as a CMake target and as a program.
std::string autograder_name(const std::string& lab);

/// Whether one of the task's files is still as it was handed out.
bool is_starter(const fs::path& root, const course::Task& task, const toolchain::Source& source);

/// Builds one answer, and has the lab's autograder judge it: on the simulator, then on the toolchain's GPU if it has
/// one.
TaskResult grade_sources(const Grading& grading, const course::Task& task,
                         const std::vector<toolchain::Source>& sources);

/// The same for the task's files in `tree`, which is laid out like labs/.
TaskResult grade_tree(const Grading& grading, const course::Task& task, const fs::path& tree);

}  // namespace cudalab::grader
