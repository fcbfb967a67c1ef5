#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/classroom/roster.hpp"
#include "instructor/classroom/upload.hpp"

namespace cudalab::classroom {

struct Submission {
  Student student;
  std::optional<Upload> upload;  ///< Nothing for a student of the roster who handed nothing in.
};

/// A whole class's work, joined with its roster.
struct Download {
  Origin platform = Origin::plain;
  std::vector<Submission> submissions;  ///< In the order of the students' names.
  std::vector<std::string> strays;      ///< What is wrong with each entry that is nobody's.
};

/// `roster` may be null. The files that matter are copied into `spool`. Throws SetupError if there is no class in it.
Download read_download(const fs::path& download, const Assignment& assignment, const Roster* roster,
                       const fs::path& spool);

}  // namespace cudalab::classroom
