#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"
#include "speed/manifest.hpp"

namespace cudalab::speed {

/// What a command line asks `bench` for.
struct Plan {
  std::vector<Challenge> challenges{};
  std::vector<Experiment> experiments{};
  std::vector<std::string> named_alone{};  ///< Ids of the challenges and experiments that were asked for one by one.
};

/// Takes `all`, labs, challenges, experiments, and tasks that experiments use. Throws SetupError for a name that has
/// nothing to time.
Plan make_plan(const course::Course& course, const std::vector<std::string>& names);

/// The tasks that an experiment calls, without any that course.yaml leaves out.
std::vector<course::Task> tasks_of(const course::Course& course, const Experiment& experiment);

}  // namespace cudalab::speed
