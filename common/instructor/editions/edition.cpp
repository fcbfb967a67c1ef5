#include "instructor/editions/edition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/starter.hpp"
#include "course/yaml.hpp"
#include "instructor/editions/manifests.hpp"
#include "instructor/editions/pages.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::editions {
namespace {

using Names = std::set<std::string>;

// Only what is named here is handed out, so whatever else an instructor keeps in the checkout stays private.
const Names shared_files = {".clang-format",   ".gitattributes",          ".gitignore", "CHANGELOG.md",
                            "CMakeLists.txt",  "CMakePresets.json",       "LICENSE",    "cudalab",
                            "environment.yml", "scripts/install-optional"};
const Names shared_folders = {".devcontainer",      "cmake",           "common", "docs", "handouts",
                              "scripts/completion", "scripts/launcher"};

/// Hidden files, and the copies that editors and merges leave, may hold anything.
bool is_litter(const fs::path& name) {
  const std::string text = name;
  const std::string extension = name.extension();
  return text.starts_with('.') || text.starts_with('#') || text.ends_with('~') ||
         Names{".bak", ".new", ".old", ".orig", ".rej", ".swp"}.contains(extension);
}

/// Also for a copy such as saxpy.cu.txt.
bool is_source(const fs::path& name) {
  const std::string extension = name.extension();
  return Names{".c", ".cl", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".o", ".ptx"}.contains(extension) ||
         (!extension.empty() && is_source(name.stem()));
}

Edition read_folder(const fs::path& root, const fs::path& folder) {
  Edition files;
  if (!fs::is_directory(root / folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / folder)) {
    const fs::path path = folder / entry.path().filename();
    if (is_litter(path.filename()) || entry.is_symlink()) continue;
    if (entry.is_directory()) files.merge(read_folder(root, path));
    if (entry.is_regular_file()) files[path] = read_edition_file(entry);
  }
  return files;
}

/// The manifest, the starters, and sample data. Source files in labs/ may be somebody's answers, and are never copied.
Edition lab_files(const fs::path& root, const course::Lab& lab) {
  const fs::path folder = fs::path("labs") / lab.name;
  Edition files = read_folder(root, folder);
  std::erase_if(files, [](const auto& file) { return is_source(file.first) || file.second.executable; });
  files[folder / "lab.yaml"] = {lab_manifest(root / folder / "lab.yaml", lab)};
  for (const course::Task& task : lab.tasks) {
    for (const std::string& name : task.files) {
      const std::string starter = course::required_starter(root, task, name);
      files.insert_or_assign(folder / name, EditionFile{.content = starter, .task = task.id()});
      files[course::kept_starter(task, name)] = {starter};
    }
  }
  return files;
}

/// The autograder, without answers.yaml and the files that it names.
Edition test_files(const fs::path& root, const course::Lab& lab, const std::vector<course::Task>& left_out) {
  const fs::path folder = fs::path("tests") / lab.name;
  Edition files = read_folder(root, folder);
  if (files.erase(folder / "answers.yaml") > 0) {
    for (const auto& [task, answers] : course::YamlValue::read(root / folder / "answers.yaml", 1)["tasks"].entries()) {
      for (const char* kind : {"wrong", "right"}) {
        for (const course::YamlValue& answer : answers[kind].items()) {
          if (answer["file"]) files.erase((folder / answer["file"].text()).lexically_normal());
        }
      }
    }
  }
  std::erase_if(files, [&](const auto& file) {
    const std::string name = fs::path(file.first).filename();
    const auto is_its_adapter = [&](const course::Task& task) {
      return task.lab == lab.name && name.starts_with(task.name + ".adapter.");
    };
    return name.starts_with("answers") || name.ends_with(".starter") || contains(file.second.content, "<solution>") ||
           std::ranges::any_of(left_out, is_its_adapter);
  });
  return files;
}

std::vector<course::Task> tasks_left_out(const Syllabus& syllabus) {
  std::vector<course::Task> tasks = syllabus.course.without_choices().select({"all"}).tasks;
  for (const course::Lab& lab : syllabus.labs) {
    for (const course::Task& kept : lab.tasks)
      std::erase_if(tasks, [&](const course::Task& task) { return task.id() == kept.id(); });
  }
  return tasks;
}

void remove_unused_handouts(Edition& edition, const Syllabus& syllabus, const std::vector<course::Task>& left_out) {
  Names used;
  for (const course::Lab& lab : syllabus.labs) {
    used.insert(handout_of(lab));
    for (const course::Task& task : lab.tasks) used.insert(task.handout);
  }
  for (const course::Task& task : left_out) {
    if (!used.contains(task.handout)) edition.erase(task.handout);
  }
}

}  // namespace

EditionFile read_edition_file(const fs::path& file) {
  return {read_file(file), (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

Syllabus whole_syllabus(const course::Course& course) {
  Syllabus syllabus{course, {}, course.seed()};
  for (const std::string& name : course.lab_names()) {
    course::Lab lab = course.lab(name);
    if (!lab.tasks.empty()) syllabus.labs.push_back(std::move(lab));
  }
  if (syllabus.labs.empty()) throw SetupError("course.yaml leaves no task to hand out");
  return syllabus;
}

Edition student_edition(const Syllabus& syllabus) {
  const fs::path& root = syllabus.course.root();
  const std::vector<course::Task> left_out = tasks_left_out(syllabus);
  Edition edition = {{"README.md", {student_readme(syllabus.labs)}}, {"course.yaml", {course_manifest(syllabus)}}};
  for (const std::string& file : shared_files) {
    if (fs::exists(root / file)) edition[file] = read_edition_file(root / file);
  }
  for (const std::string& folder : shared_folders) edition.merge(read_folder(root, folder));
  for (const course::Lab& lab : syllabus.labs) {
    edition.merge(lab_files(root, lab));
    edition.merge(test_files(root, lab, left_out));
  }
  remove_unused_handouts(edition, syllabus, left_out);
  adapt_pages(edition, root, left_out);
  return edition;
}

bool is_handed_out(const fs::path& root, const fs::path& path) {
  Names folders = shared_folders;
  folders.insert({"labs", "tests"});
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return lies_in(fs::weakly_canonical(fs::absolute(path)), fs::weakly_canonical(root / folder));
  });
}

}  // namespace cudalab::editions
