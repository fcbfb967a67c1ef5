#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/grade.hpp"
#include "instructor/classroom/store.hpp"

namespace cudalab::classroom {

/// Of a file's content, or of the names and contents of all the files in a folder. Holds little of them in memory.
std::string fingerprint_of_files(const fs::path& file_or_folder);

/// What ClassPlan::setups must be, with the tool, the compiler and the course as they are on this machine now.
std::map<std::string, std::string> describe_setups(const grader::Grading& grading,
                                                   const std::vector<course::Task>& tasks, const ClassPlan& plan);

}  // namespace cudalab::classroom
