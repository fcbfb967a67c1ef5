#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "cli/platforms.hpp"
#include "course/course.hpp"
#include "course/starter.hpp"
#include "grader/proof.hpp"
#include "report/html/report.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"

namespace cudalab::cli {
namespace {

bool names_a_task(const std::string& name) {
  const fs::path path = name;
  return !path.has_extension() && path.has_parent_path() && !fs::exists(path);
}

/// The task whose file this is, judging by its name and its folder's.
std::optional<course::Task> task_of_file(const fs::path& file) {
  const fs::path lab = fs::absolute(file).lexically_normal().parent_path().filename();
  if (!fs::exists(course_root() / "labs" / lab / "lab.yaml")) return std::nullopt;
  for (const course::Task& task : course::read_lab(course_root() / "labs" / lab).tasks) {
    if (task.file() == file.filename()) return task;
  }
  return std::nullopt;
}

platforms::ProgramRequest make_request(const RunOptions& options) {
  platforms::ProgramRequest request{.include_folders = {options.include_folders.begin(), options.include_folders.end()},
                                    .libraries = options.libraries,
                                    .arguments = options.arguments,
                                    .block_budget = options.budget,
                                    .pictures = !options.html.empty() || !options.svg.empty(),
                                    .platform = options.platform,
                                    .ranks = options.ranks};
  for (const fs::path& folder : request.include_folders) {
    if (!fs::is_directory(folder)) throw SetupError(fmt::format("there is no folder {}", folder.string()));
  }
  for (const std::string& name : options.names) {
    fs::path file = name;
    if (names_a_task(name)) {
      if (options.solutions) course::require_solutions(course_root(), "--solutions");
      const course::Task task = course::Course(course_root()).without_choices().task(name);
      file = display_path(course_root() / (options.solutions ? "solutions" : "labs") / task.lab / task.file());
    } else if (options.solutions) {
      throw SetupError("--solutions goes with a task, such as 04/saxpy, and not with a file");
    } else if (!fs::is_regular_file(file)) {
      throw SetupError(fmt::format("there is no file {}. Name a .cu file, or a task such as 04/saxpy", name));
    }
    request.files.push_back(file);
    if (const std::optional<course::Task> task = task_of_file(file)) {
      request.libraries.insert(request.libraries.end(), task->libraries.begin(), task->libraries.end());
      request.flags = task->flags;
      request.platform = task->platform;
      for (const std::string& other : task->files) {
        const fs::path companion = file.parent_path() / other;
        if (other != task->file() && fs::exists(companion)) request.companions.push_back(companion);
      }
    }
  }
  request.extension = course::source_extension(request.platform);
  return request;
}

}  // namespace

int run_command(const RunOptions& options) {
  const platforms::ProgramRequest request = make_request(options);
  offer_to_install(request.platform);
  const toolchain::Toolchain toolchain = find_toolchain(options.device);
  toolchain::prune_cache(toolchain);
  const platforms::ProgramResult result = platforms::build_and_run(toolchain, request);
  if (!result.built) grader::prove_toolchain(toolchain, request.platform);
  const report::Style style(stderr);
  fmt::print(stderr, "{}", report::render_run(result, options.per_line, style));
  if (result.built && !result.on_gpu && toolchain::has_gpu()) {
    fmt::print(stderr, "{}\n", style.dim("This machine has a GPU: add --device gpu to run there."));
  }
  if (!options.json.empty()) write_file(options.json, report::render_json(result));
  if (!options.html.empty()) write_file(options.html, report::render_html(result));
  if (!options.svg.empty()) {
    for (const auto& [name, svg] : report::render_svg_files(result)) write_file(fs::path(options.svg) / name, svg);
  }
  return result.findings.empty() && result.exit_code == 0 ? all_is_well : something_failed;
}

}  // namespace cudalab::cli
