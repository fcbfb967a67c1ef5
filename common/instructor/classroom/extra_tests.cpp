#include "instructor/classroom/extra_tests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/course.hpp"
#include "instructor/classroom/setups.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

using Paths = std::vector<fs::path>;

Paths cpp_files_in(const fs::path& folder) {
  Paths files(fs::directory_iterator(folder), fs::directory_iterator{});
  std::erase_if(files, [](const fs::path& file) {
    return file.extension() != ".cpp" || file.stem().extension() == ".adapter" ||
           file.filename().string().starts_with('.');
  });
  std::sort(files.begin(), files.end());
  return files;
}

/// The first argument of each of the harness's macros.
std::set<std::string> suites_in(const fs::path& file) {
  std::set<std::string> suites;
  for (const std::string& line : split_lines(read_file(file))) {
    const std::size_t open = line.find('(');
    const std::string_view macro = trim(std::string_view(line).substr(0, open));
    if (macro == "ORDINARY" || macro == "EDGE" || macro == "TECHNIQUE" || macro == "LARGE" || macro == "TEST") {
      suites.emplace(trim(line.substr(open + 1, line.find(',', open) - open - 1)));
    }
  }
  return suites;
}

/// A test of a misspelt suite would never run, and nobody would know.
void check_suites(const Paths& files, const std::vector<course::Task>& tasks, const fs::path& root) {
  std::vector<std::string> graded, known;
  graded.reserve(tasks.size());
  for (const course::Task& task : tasks) graded.push_back(task.suite());
  for (const course::Task& task : course::Course(root).without_choices().select({"all"}).tasks)
    known.push_back(task.suite());
  bool any_runs = false;
  for (const fs::path& file : files) {
    for (const std::string& suite : suites_in(file)) {
      any_runs = any_runs || std::ranges::count(graded, suite) > 0;
      if (std::ranges::count(known, suite) > 0) continue;
      throw SetupError(fmt::format("{} tests `{}`, which is no task. Expected one of: {}", display_path(file), suite,
                                   join(graded, ", ")));
    }
  }
  if (!any_runs) throw SetupError(fmt::format("--tests holds no .cpp file that tests any of: {}", join(graded, ", ")));
}

void run_compiler(const Command& command) {
  const Outcome outcome = run_captured(command);
  if (!outcome.succeeded()) throw SetupError("the extra tests do not build:\n" + first_lines(outcome.errors, 20));
}

/// CMake wrote down how it builds an autograder, so nothing secret has to enter the course or its build folder.
void build_autograder(const toolchain::Toolchain& toolchain, const Paths& files, const fs::path& program) {
  const auto recipe = [&](const char* name) {
    std::vector<std::string> words = split_lines(read_file(toolchain.worker_library.parent_path() / name));
    std::erase(words, "");
    return Command{words};
  };
  const TemporaryFolder objects;
  const auto object = [&](std::size_t index) { return objects.path() / fmt::format("{}.o", index); };
  run_in_parallel(files.size(), usable_cores(), [&](std::size_t index) {
    Command compile = recipe("autograder-compile.txt");
    append(compile, {"-c", fs::absolute(files[index]), "-o", object(index)});
    run_compiler(compile);
  });
  Command link = recipe("autograder-compile.txt");
  for (std::size_t index = 0; index < files.size(); ++index) append(link, {object(index)});
  append(link, recipe("autograder-link.txt").words);
  append(link, {"-o", program});
  run_compiler(link);
}

void copy_visible(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.')) continue;
    if (entry.is_directory()) copy_visible(entry, to / name);
    if (entry.is_regular_file()) fs::copy_file(entry, to / name);
  }
}

/// A wrong test would cost the whole class its marks.
void try_on_solution(const grader::Grading& grading, const course::Task& task) {
  if (!fs::exists(grading.root / "solutions" / task.lab / task.file())) return;
  const grader::TaskResult result = grader::grade_tree(grading, task, grading.root / "solutions");
  if (result.status == grader::Status::passed) return;
  throw SetupError(
      fmt::format("with the extra tests, the course's own solution of {} fails:\n{}", task.id(),
                  result.findings.empty() ? "" : report::render_finding(result.findings.front(), report::Style())));
}

}  // namespace

void build_extra_tests(const grader::Grading& grading, const std::vector<course::Task>& tasks, const fs::path& extra,
                       const fs::path& into) {
  if (!fs::is_directory(extra)) throw SetupError(fmt::format("there is no folder {}", display_path(extra)));
  const Paths extra_files = cpp_files_in(extra);
  check_suites(extra_files, tasks, grading.root);

  std::set<std::string> labs;
  std::string key = fmt::format("format 1 {} {}", grading.seed, fingerprint_of_files(extra));
  for (const course::Task& task : tasks) {
    key += " " + task.id();
    if (labs.insert(task.lab).second)
      key += fingerprint_of_files(grading.toolchain.autograders / grader::autograder_name(task.lab));
  }
  if (try_read_file(into / "key") == key) return;

  fs::remove_all(into);
  fs::create_directories(into);
  for (const std::string& lab : labs) {
    Paths files = cpp_files_in(grading.root / "tests" / lab);
    files.insert(files.end(), extra_files.begin(), extra_files.end());
    build_autograder(grading.toolchain, files, into / grader::autograder_name(lab));
  }
  grader::Grading trial = grading;
  trial.toolchain.autograders = into;
  trial.toolchain.gpu.reset();
  run_in_parallel(tasks.size(), usable_cores(), [&](std::size_t index) { try_on_solution(trial, tasks[index]); });
  replace_file(into / "key", key);  // last, since it marks the rest as whole
}

void keep_extra_tests(const fs::path& extra, const fs::path& kept) {
  if (fs::exists(kept) && fingerprint_of_files(extra) == fingerprint_of_files(kept)) return;
  const fs::path copy = kept.string() + ".new";
  fs::remove_all(copy);
  copy_visible(extra, copy);
  fs::remove_all(kept);
  fs::rename(copy, kept);
}

}  // namespace cudalab::classroom
