#include "cli/own_work.hpp"

#include <algorithm>

#include "cli/building.hpp"
#include "cli/installation.hpp"
#include "cli/platforms.hpp"
#include "cli/records.hpp"
#include "course/starter.hpp"
#include "support/text.hpp"

namespace cudalab::cli {

grader::Grading own_grading(const course::Course& course, const std::string& device) {
  grader::Grading grading{find_toolchain(device), course.root(), course.seed(), false,
                          course.root() / ".cudalab/feedback"};
  toolchain::prune_cache(grading.toolchain);
  return grading;
}

grader::TaskResult check_own_work(const grader::Grading& grading, const course::Task& task) {
  offer_to_install(task.platform);
  const std::string state = state_of_files(grading.root, task);
  const std::map<std::string, std::string> faults = build_autograders({task});
  if (!faults.empty()) return grader::grader_error(task, faults.at(task.lab));
  grader::TaskResult result = grader::grade_tree(grading, task, grading.root / "labs");
  record_score(grading.root, result, state);
  return result;
}

bool is_started(const fs::path& root, const course::Task& task) {
  return std::ranges::any_of(task.files, [&](const std::string& name) {
    const fs::path file = root / "labs" / task.lab / name;
    return fs::is_regular_file(file) && !grader::is_starter(root, task, toolchain::read_source(file, name, name));
  });
}

std::string state_of_files(const fs::path& root, const course::Task& task) {
  std::string content = std::to_string(task.max_score());
  for (const std::string& file : task.files) {
    content += try_read_file(root / "labs" / task.lab / file, mebibyte).value_or("");
  }
  return fingerprint(content);
}

}  // namespace cudalab::cli
