#include <fmt/format.h>

#include <set>

#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "course/course.hpp"
#include "course/starter.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::cli {
namespace {

/// False if the file differs from its starter under --check.
bool settle(const fs::path& root, const course::Task& task, const std::string& name, bool only_check, bool overwrite) {
  const fs::path file = root / "labs" / task.lab / name;
  const std::string starter = course::required_starter(root, task, name);
  if (try_read_file(file) == starter) return true;
  if (only_check) {
    fmt::print("{} is not the starter that its solution gives. ./cudalab starters --force {} rewrites it\n",
               display_path(file), task.id());
    return false;
  }
  if (overwrite || !fs::exists(fs::symlink_status(file))) {
    write_file(file, starter);
    fmt::print("Wrote {}\n", display_path(file));
  }
  return true;
}

}  // namespace

int starters_command(const StartersOptions& options) {
  const course::Course course = course::Course(workspace_root()).without_choices();
  std::set<std::string> forced;
  for (const course::Task& task : course.select(options.force).tasks) forced.insert(task.id());

  course::Selection selection = course.select({"all"});
  bool in_step = true;
  for (const course::Task& task : selection.tasks) {
    try {
      for (const std::string& name : task.files) {
        in_step = settle(course.root(), task, name, options.check, forced.contains(task.id())) && in_step;
      }
    } catch (const SetupError& fault) {
      selection.faults.emplace_back(fault.what());
    }
  }
  for (const std::string& fault : selection.faults) fmt::print(stderr, "cudalab: {}\n", printable(fault));
  if (!selection.faults.empty()) return wrong_call_or_setup;
  if (in_step)
    fmt::print("{}\n", options.check ? "Every starter matches its solution." : "Every task has its file in labs/.");
  return in_step ? all_is_well : something_failed;
}

}  // namespace cudalab::cli
