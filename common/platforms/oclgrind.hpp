#pragma once

#include <optional>
#include <string_view>

#include "protocol/simulation.hpp"

namespace cudalab::platforms {

/// The one mistake that best explains Oclgrind's log, which has a report for every work-item and every consequence.
std::optional<Finding> explain_oclgrind_log(std::string_view log);

/// What Oclgrind prints about one launch. Its counts are of work-items, where the simulator's are of warps.
Counts parse_oclgrind_counts(std::string_view text);

}  // namespace cudalab::platforms
