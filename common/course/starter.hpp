#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "course/lab.hpp"

namespace cudalab::course {

/// A run of a solution's lines: either given to the student, or between `// <solution>` and `// </solution>`.
struct Passage {
  bool is_solution = false;
  int first_line = 1;  ///< Of the text, which leaves the markers out.
  std::string text;
};

/// Throws SetupError, naming `file` and the line, if a marker is mistyped or they do not pair up.
std::vector<Passage> split_solution(std::string_view solution, const std::string& file);

/// The solution without its solution blocks, but with their `// <starter>` lines.
std::string derive_starter(std::string_view solution, const std::string& file);

/// One of a task's files as the student first met it, whatever labs/ holds now. It comes from the solution, or in a
/// student edition from the kept copy. Nothing if there is neither.
std::optional<std::string> pristine_starter(const fs::path& root, const Task& task, const std::string& file);

/// The same, but throws SetupError if there is none.
std::string required_starter(const fs::path& root, const Task& task, const std::string& file);

/// Where a student edition keeps a starter, from its top. The ending stops it from being taken for an answer.
fs::path kept_starter(const Task& task, const std::string& file);

/// Throws SetupError in a student edition, saying that `what` needs the solutions.
void require_solutions(const fs::path& root, std::string_view what);

}  // namespace cudalab::course
