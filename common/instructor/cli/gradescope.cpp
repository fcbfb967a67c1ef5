#include <fmt/format.h>

#include <algorithm>

#include "cli/building.hpp"
#include "cli/installation.hpp"
#include "instructor/classroom/intake.hpp"
#include "instructor/classroom/internals.hpp"
#include "instructor/cli/commands.hpp"
#include "instructor/editions/gradescope.hpp"
#include "support/error.hpp"

namespace cudalab::instructor {
namespace {

/// Required tasks come first, in case the time runs out.
std::vector<course::Task> tasks_in_order(const course::Course& course) {
  course::Selection selection = course.select({"all"});
  if (!selection.faults.empty()) throw SetupError(selection.faults.front());
  std::ranges::stable_partition(selection.tasks, &course::Task::required);
  return selection.tasks;
}

grader::Grading confined_grading(const course::Course& course, const std::vector<course::Task>& tasks,
                                 const cli::GradescopeOptions& options) {
  grader::Grading grading{cli::find_toolchain("sim"), course.root(), course.seed()};
  for (const auto& [lab, fault] : cli::build_autograders(tasks)) throw SetupError(fault);
  const sandbox::SandboxSearch search = grading.toolchain.find_sandbox(
      {course.root() / "tests", course.root() / "course.yaml", grading.toolchain.autograders, options.submission,
       fs::absolute(options.results).parent_path()});
  if (search.sandbox.kind == sandbox::SandboxKind::none)
    throw SetupError("there is no sandbox to grade in\n" + search.why_not);
  grading.toolchain.sandbox = search.sandbox;
  // results.json hides this output from students.
  fmt::print("Sandbox: {}\nSeed: {}\n", search.sandbox.name(), grading.seed);
  return grading;
}

}  // namespace

int gradescope_command(const cli::GradescopeOptions& options) {
  const course::Course course(cli::course_root());
  const std::vector<course::Task> tasks = tasks_in_order(course);
  std::vector<grader::TaskResult> results = editions::not_yet_graded(tasks);
  const auto save = [&] { replace_file(options.results, editions::gradescope_results(results, options.visibility)); };
  save();

  std::size_t done = 0;
  try {
    const std::vector<classroom::HandedIn> handed_in = classroom::take_in(options.submission, course.root(), tasks);
    const grader::Grading grading = confined_grading(course, tasks, options);
    // One at a time: there is half a core, and memory for one compiler.
    for (; done < tasks.size(); ++done) {
      results[done] = classroom::grade_handed_in(grading, tasks[done], handed_in[done]);
      save();
      fmt::print("{}: {}\n", tasks[done].id(), name_of(results[done].status));
      for (const toolchain::Source& source : handed_in[done].sources) {
        const std::string places = classroom::internals_named_in(source);
        if (!places.empty()) fmt::print("  It may reach for the simulator's internals, with {}.\n", places);
      }
    }
  } catch (const std::exception& error) {
    for (; done < tasks.size(); ++done) results[done] = grader::grader_error(tasks[done], error.what());
    save();
    throw;
  }
  return std::ranges::all_of(results, &grader::TaskResult::has_mark) ? cli::all_is_well : cli::wrong_call_or_setup;
}

}  // namespace cudalab::instructor
