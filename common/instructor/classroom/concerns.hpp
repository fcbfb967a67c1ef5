#pragma once

#include <string>
#include <vector>

#include "instructor/classroom/marks.hpp"

namespace cudalab::classroom {

/// Why a person should look at this submission, a sentence for each reason. `root` is the course.
std::vector<std::string> concerns_about(const Submission& submission, const Override& changes,
                                        const std::vector<Attempt>& attempts, const fs::path& root);

}  // namespace cudalab::classroom
