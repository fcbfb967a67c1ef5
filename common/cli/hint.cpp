#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/course_view.hpp"
#include "cli/installation.hpp"
#include "cli/records.hpp"

namespace cudalab::cli {

int hint_command(const std::string& task_name) {
  const course::Course course(course_root());
  const std::optional<course::Task> task = task_name.empty() ? first_unfinished_task(course) : course.task(task_name);
  if (!task) {
    fmt::print("Every required task is done. For a hint on another, name it; ./cudalab list shows them.\n");
    return all_is_well;
  }
  const std::size_t asked = record_hint(course.root(), *task);
  fmt::print("{}", render_hints(*task, asked, "./cudalab hint " + task->id(), report::Style(stdout)));
  return all_is_well;
}

}  // namespace cudalab::cli
