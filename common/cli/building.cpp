#include "cli/building.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "cli/installation.hpp"
#include "cli/progress.hpp"
#include "grader/grade.hpp"
#include "report/style.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::cli {
namespace {

/// The compiler's and the linker's own words, without Ninja's long command lines.
std::string first_errors(const Outcome& build) {
  const std::string log = build.output + build.errors;
  std::vector<std::string> lines = split_lines(log);
  std::erase_if(lines, [](const std::string& line) {
    return !contains(line, "error:") && !contains(line, "Error") && !contains(line, "undefined reference");
  });
  return lines.empty() ? "the build failed:\n" + last_lines(log, 10) : first_lines(join(lines, "\n"), 10);
}

}  // namespace

std::string build_targets(const std::vector<std::string>& targets, const std::string& activity) {
  if (!may_build() || targets.empty()) return "";
  Command command{{cmake_tool("cmake"), "--build", build_folder(), "--target"}, {}, {{"NINJA_STATUS", "[%f/%t] "}}};
  append(command, targets);

  constexpr std::size_t long_build = 20;  // steps; a log gets a line for each quarter of one
  ProgressLine progress(activity);
  std::size_t quarters_told = 0;
  const auto show_progress = [&](const std::string& output) {
    const std::string line = last_lines(output.substr(output.size() - std::min<std::size_t>(output.size(), 500)), 1);
    std::size_t done = 0;
    std::size_t total = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): a wrong number only misdraws the progress
    if (contains(line, "Re-") || std::sscanf(line.c_str(), "[%zu/%zu]", &done, &total) != 2) return;
    progress.show(done, total);
    if (report::is_terminal(stderr) || total < long_build || 4 * done / total < quarters_told) return;
    quarters_told = 4 * done / total + 1;
    fmt::print(stderr, "{}: {} of {}\n", activity, done, total);
  };

  const FileLock lock(build_folder() / ".lock");
  const Outcome outcome = Process(command).wait({}, show_progress);
  return outcome.succeeded() ? "" : first_errors(outcome);
}

std::map<std::string, std::string> build_autograders(const std::vector<course::Task>& tasks) {
  std::set<std::string> labs;
  std::vector<std::string> targets;
  for (const course::Task& task : tasks) {
    if (labs.insert(task.lab).second) targets.push_back(grader::autograder_name(task.lab));
  }
  const std::string activity = "Building the autograder";
  const std::string errors = build_targets(targets, activity);

  std::map<std::string, std::string> faults;
  for (const std::string& lab : labs) {
    // Together is quicker; one by one tells whose the errors are.
    const bool shared = !errors.empty() && labs.size() > 1;
    const std::string own = shared ? build_targets({grader::autograder_name(lab)}, activity) : errors;
    if (!own.empty()) {
      faults[lab] = fmt::format("the autograder in tests/{} does not build:\n{}", lab, own);
    } else if (!fs::exists(build_folder() / "bin" / grader::autograder_name(lab))) {
      faults[lab] = fmt::format("{} is not built, and nothing may be built here", grader::autograder_name(lab));
    }
  }
  return faults;
}

void become_instructor_tool(char** argv) {
  const fs::path tool = build_folder() / "bin/cudalab-instructor";
  const std::string errors = build_targets({tool.filename()}, "Building the tools for this command");
  if (!errors.empty()) throw SetupError("the tools for this command do not build:\n" + errors);
  execv(tool.c_str(), argv);
  throw SetupError(
      fmt::format("this command needs {}, which is not built, and nothing may be built here", display_path(tool)));
}

}  // namespace cudalab::cli
