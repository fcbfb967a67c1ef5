#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/classroom/marks.hpp"

namespace cudalab::classroom {

/// What is the same on every student's page.
struct FeedbackSetting {
  const Scheme& scheme;
  const ClassPlan& plan;
  const Store& store;
  bool shows_seed = false;
};

/// One student's page, complete in itself. It names nobody else, and no secret.
std::string feedback_page(const FeedbackSetting& setting, const Marks& marks, const Override& changes,
                          const std::vector<Attempt>& attempts);

}  // namespace cudalab::classroom
