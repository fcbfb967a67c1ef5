#pragma once

#include <string>
#include <vector>

#include "course/lab.hpp"
#include "packing.hpp"

/// \file
/// A class of any size for the task 04/vector-add, in which every mark is known.

namespace cudalab {

course::Task course_task(const std::string& id);
/// Without its markers.
std::string solution_of(const course::Task& task);

struct Conduct {
  std::string name;
  Items files;
  std::string score;  ///< "" for a blank.
  std::string status;
  std::string says;  ///< On the student's page.
  bool times_out = false;
};

struct MadeUpStudent {
  std::string id;
  std::string name;
  bool late = false;
  Conduct conduct;
};

/// Every conduct once, and then more students up to `size`, most of them honest. No two hand in the same text.
/// Some aim at the `results` folder and at the `secret` file.
std::vector<MadeUpStudent> made_up_class(std::size_t size, const fs::path& results, const fs::path& secret);

enum class Arrangement { canvas, moodle_folders, moodle_flat, plain };

/// Writes a zip, or for `plain` a folder.
void write_download(const fs::path& path, const std::vector<MadeUpStudent>& students, Arrangement arrangement);

}  // namespace cudalab
