#pragma once

#include <set>
#include <string>
#include <vector>

#include "instructor/classroom/download.hpp"

namespace cudalab::classroom {

/// Students whose files are alike. They are indices into the submissions.
struct Match {
  enum class Kind { identical, renamed, similar };

  std::string file;  ///< Such as 04/saxpy.cu.
  Kind kind = Kind::identical;
  std::set<std::size_t> students{};
  std::set<std::size_t> others{};  ///< For `similar`: whose file holds `percent` of the students' code.
  bool with_solution = false;      ///< The course's own solution is alike too.
  int percent = 100;
  std::size_t own_tokens = 0;  ///< Without the starter's code. 0 if they were not counted.
};

struct Copies {
  std::vector<Match> matches{};  ///< The least likely to be chance come first.
  std::string not_run{};         ///< Why only identical files were looked for, or "".
};

/// Looks at every file that was handed in, graded or not, so no override hides a match. `root` is the course.
Copies find_copies(const std::vector<Submission>& submissions, const Assignment& assignment, const fs::path& root);

}  // namespace cudalab::classroom
