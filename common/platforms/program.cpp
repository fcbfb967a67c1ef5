#include "platforms/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <csignal>

#include "platforms/platform.hpp"
#include "support/error.hpp"
#include "toolchain/compile_errors.hpp"

namespace cudalab::platforms {
namespace {

using toolchain::Source;

/// A name that nvcc can take.
std::string safe_name(const fs::path& file, const std::string& extension, const std::vector<Source>& earlier) {
  std::string name = file.stem();
  std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter) && letter != '-'; }, '_');
  const auto taken = [&](const Source& source) { return source.name == name + extension; };
  while (name.starts_with('-') || std::ranges::any_of(earlier, taken)) name.insert(0, 1, '_');
  return name + extension;
}

/// Copies of the files, and links to the folders that they include from. Each file's unoptimised code is built too.
toolchain::Recipe program_recipe(const toolchain::Toolchain& toolchain, const ProgramRequest& request,
                                 const std::vector<Source>& sources) {
  std::vector<fs::path> folders;
  Inputs inputs{.flags = request.flags, .libraries = request.libraries};
  for (std::size_t index = 0; index < request.files.size(); ++index) {
    inputs.sources.push_back(sources[index].name);
    folders.push_back(fs::absolute(request.files[index]).parent_path());
  }
  folders.insert(folders.end(), request.include_folders.begin(), request.include_folders.end());
  std::map<std::string, fs::path> links = {{"kit/labkit", toolchain.common / "labkit"}};
  for (const fs::path& folder : folders) {
    links[inputs.include_folders.emplace_back(fmt::format("include{}", links.size()))] = fs::absolute(folder);
  }
  inputs.include_folders.emplace_back("kit");

  const Platform& platform = find_platform(request.platform);
  toolchain::Recipe recipe = platform.recipe(toolchain, inputs);
  recipe.links.merge(links);
  for (const Source& source : sources) recipe.files[source.name] = source.text + "\n";
  const std::optional<Command> debug = toolchain.gpu ? std::nullopt : platform.debug_command(toolchain, inputs);
  for (const std::string& name : inputs.sources) {
    if (debug) append(recipe.side_commands.emplace_back(*debug), {name, "-o", name + ".ptx"});
  }
  return recipe;
}

Observation run_built(const toolchain::Toolchain& toolchain, const ProgramRequest& request,
                      const toolchain::Build& build, const std::vector<Source>& sources) {
  const TemporaryFolder reports;
  Launch launch{.program = build.file(),
                .arguments = request.arguments,
                .reports = reports.path() / "reports",
                .on_gpu = toolchain.gpu.has_value(),
                .library_path = toolchain.library_path(toolchain.gpu.has_value()),
                .simulator = {.block_budget = request.block_budget,
                              .library_dirs = {build.folder / "kit", toolchain.common / "labkit"},
                              .curand = toolchain.curand(),
                              .samples = request.pictures},
                .ranks = request.ranks};
  for (const Source& source : sources) {
    const fs::path ptx = build.folder / (source.name + ".ptx");
    if (fs::exists(ptx)) launch.simulator.debug_ptx.push_back(ptx);
  }
  return find_platform(request.platform).observe(launch, run_attached);
}

void take_report(Simulation& simulation, const std::vector<Source>& sources, ProgramResult& result) {
  result.findings = simulation.findings;
  for (std::string note : simulation.notes) {
    // A note that begins with its line knows only the copy that was compiled.
    const auto source = std::ranges::find(sources, note.substr(0, note.find(':')), &Source::name);
    if (source != sources.end()) note.replace(0, source->name.size(), source->shown);
    result.notes.push_back(std::move(note));
  }
  if (std::erase_if(result.findings, [](const Finding& finding) { return !finding.confirmed; }) > 0) {
    result.notes.emplace_back("A possible mistake is left out, since no unoptimised build could confirm it.");
  }
  for (Kernel& kernel : simulation.kernels) {
    for (LineCounts& line : kernel.lines) {
      std::vector<Location> place = {{.file = line.file}};
      toolchain::resolve_locations(place, sources);
      line.file = place.front().file;
    }
  }
  result.kernels = simulation.kernels;
  result.totals = simulation.totals;
}

void take_ending(const Observation& seen, const std::vector<Source>& sources, bool pictures, ProgramResult& result) {
  const Outcome& outcome = seen.outcome;
  Simulation simulation = seen.report.value_or(Simulation{});
  const bool signalled = outcome.ending == Ending::signalled;
  result.exit_code = outcome.code + (signalled ? 128 : 0);
  if (pictures && !result.on_gpu) result.picture_data = picture_data_of_program(sources, simulation);
  take_report(simulation, sources, result);
  if (outcome.interrupted) result.notes.emplace_back("You pressed Ctrl-C. This report covers only the part that ran.");
  const bool explained = outcome.interrupted || std::ranges::any_of(result.findings, &Finding::fatal);
  if (signalled && !explained && outcome.code != SIGINT && outcome.code != SIGPIPE) {
    result.findings.push_back(describe_crash(outcome.code, simulation.crash_locations));
  }
  for (Finding& finding : result.findings) toolchain::resolve_locations(finding.locations, sources);
}

}  // namespace

ProgramResult build_and_run(const toolchain::Toolchain& toolchain, const ProgramRequest& request) {
  const Platform& platform = find_platform(request.platform);
  std::vector<Source> sources;
  sources.reserve(request.files.size() + request.companions.size());
  for (const fs::path& file : request.files) {
    sources.push_back(toolchain::read_source(file, safe_name(file, request.extension, sources), file));
  }
  for (const fs::path& file : request.companions)
    sources.push_back(toolchain::read_source(file, file.filename(), file));
  ProgramResult result;
  result.on_gpu = toolchain.gpu.has_value();
  result.where = platform.where();
  result.picture_data.sources = sources;
  for (const Source& source : sources) {
    result.notes.insert(result.notes.end(), source.repairs.begin(), source.repairs.end());
    if (!source.refusal.empty()) result.findings.push_back({.kind = kind::compile_error, .message = source.refusal});
  }
  if (!result.findings.empty()) return result;
  if (const std::optional<Finding> obstacle = platform.obstacle({})) {
    throw SetupError(obstacle->message + ". " + obstacle->explanation);
  }
  if (result.on_gpu && !platform.runs_on_gpu()) {
    throw SetupError(fmt::format("{} cannot use this GPU. Leave out --device gpu", request.platform));
  }

  const toolchain::Build build = toolchain::build(toolchain, program_recipe(toolchain, request, sources));
  result.built = build.outcome.succeeded();
  if (result.built) {
    result.warnings = toolchain::first_warnings(build.outcome.errors, sources);
    take_ending(run_built(toolchain, request, build, sources), sources, request.pictures, result);
  } else {
    result.findings = {toolchain::explain_failed_build(build.outcome, sources, platform.compiler())};
  }
  return result;
}

}  // namespace cudalab::platforms
