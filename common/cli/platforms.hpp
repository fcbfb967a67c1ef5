#pragma once

#include <string>
#include <vector>

#include "course/lab.hpp"

namespace cudalab::cli {

/// Offers once to install what a platform lacks. Whatever the answer, the command goes on and says what is missing.
void offer_to_install(const std::string& platform);
void offer_to_install(const std::vector<course::Task>& tasks);

}  // namespace cudalab::cli
