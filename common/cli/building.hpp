#pragma once

#include <map>
#include <string>
#include <vector>

#include "course/lab.hpp"

namespace cudalab::cli {

/// Brings CMake targets up to date, under the lock that the launcher uses. Returns the first errors, or "" for success.
std::string build_targets(const std::vector<std::string>& targets, const std::string& activity);

/// Builds the autograders that these tasks need. Returns what is wrong with each lab's that cannot be used.
std::map<std::string, std::string> build_autograders(const std::vector<course::Task>& tasks);

/// Builds `cudalab-instructor` if need be, and has it take this process over.
[[noreturn]] void become_instructor_tool(char** argv);

}  // namespace cudalab::cli
