#include <fmt/format.h>

#include "cli/installation.hpp"
#include "instructor/cli/commands.hpp"
#include "instructor/editions/gradescope.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::instructor {
namespace {

void refuse_own_folders(const fs::path& root, const fs::path& target) {
  std::error_code absent;
  if (target.empty()) throw SetupError("the name to write to is empty");
  if (fs::equivalent(root, target, absent) || editions::is_handed_out(root, target)) {
    throw SetupError(fmt::format("{} is part of the course itself. Name a place outside it", target.string()));
  }
}

}  // namespace

editions::Update hand_out(const fs::path& root, const fs::path& folder) {
  refuse_own_folders(root, folder);
  const editions::Syllabus syllabus = editions::whole_syllabus(course::Course(root));
  editions::Update update = editions::write_edition(editions::student_edition(syllabus), folder);

  const std::string shown = printable(folder.string());
  std::size_t tasks = 0;
  for (const course::Lab& lab : syllabus.labs) tasks += lab.tasks.size();
  if (update.first) {
    fmt::print("Wrote the student edition to {}: {} in {}.\n", shown, counted(tasks, "task"),
               counted(syllabus.labs.size(), "lab"));
  } else if (update.written + update.removed == 0 && update.notes.empty()) {
    fmt::print("{} is up to date.\n", shown);
  } else {
    fmt::print("Updated {}: {} written, {} removed.\n", shown, counted(update.written, "file"), update.removed);
  }
  for (const std::string& note : update.notes) fmt::print("{}\n", printable(note));
  return update;
}

int export_student_command(const std::string& folder) {
  hand_out(cli::course_root(), folder);
  return cli::all_is_well;
}

int export_gradescope_command(const cli::ExportGradescopeOptions& options) {
  const course::Course course(cli::course_root());
  refuse_own_folders(course.root(), options.file);
  if (!options.file.ends_with(".zip") && !options.file.ends_with(".ZIP")) {
    throw SetupError(fmt::format("`{}` does not end in .zip. Name a file such as lab.zip", options.file));
  }
  const course::Lab lab = course.lab(options.lab);
  if (lab.tasks.empty()) throw SetupError(fmt::format("course.yaml leaves out every task of {}", lab.name));

  const editions::Syllabus syllabus{course, {lab}, options.seed.value_or(course.seed())};
  replace_file(options.file, editions::zipped(editions::gradescope_autograder(syllabus, options.visibility)));
  int points = 0;
  for (const course::Task& task : lab.tasks) points += task.required() ? task.max_score() : 0;
  fmt::print("Wrote {}. Upload it as the autograder of a programming assignment worth {}.\n", printable(options.file),
             counted(points, "point"));
  return cli::all_is_well;
}

}  // namespace cudalab::instructor
