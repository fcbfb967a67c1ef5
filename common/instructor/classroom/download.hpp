#pragma once

#include <string>
#include <vector>

#include "instructor/classroom/deliveries.hpp"
#include "instructor/classroom/intake.hpp"
#include "instructor/classroom/roster.hpp"

namespace cudalab::classroom {

struct Submission {
  Student student;
  Deliveries deliveries{};  ///< None for a student of the roster who handed nothing in.

  /// The newest one, or null.
  const Upload* upload() const { return deliveries.empty() ? nullptr : &deliveries.back().upload; }
  /// The task's files from the newest download that has work for it. `chosen` are paths, which settle doubts.
  HandedIn files_for(const course::Task& task, const std::vector<std::string>& chosen = {}) const;
  /// Every text that could be this file of the task, in any download, whether it is graded or not.
  std::vector<toolchain::Source> versions_of(const course::Task& task, const std::string& file) const;
};

/// A whole class's work, joined with its roster.
struct Download {
  Origin platform = Origin::plain;
  Deliveries deliveries{};                ///< Those of earlier downloads too.
  std::vector<Submission> submissions{};  ///< In the order of the students' names.
  std::vector<std::string> strays{};      ///< What is wrong with each entry that is nobody's.
};

/// Adds a download to the `earlier` ones. `roster` may be null. The files that matter are copied into `spool`.
/// Throws SetupError if there is no class in it.
Download read_download(const fs::path& download, const Assignment& assignment, const Roster* roster,
                       const fs::path& spool, Deliveries earlier = {});

}  // namespace cudalab::classroom
