// Building a program with the host compiler.

#include "platforms/host.hpp"

#include <fmt/format.h>

#include <mutex>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::platforms {
namespace {

fs::path host_compiler() {
  const std::string chosen = environment_variable("CXX");
  return find_program(chosen.empty() ? "g++" : chosen).value_or("g++");
}

/// Such a probe is a shared library for another program, and no part of the student's.
bool is_preloaded(const std::string& probe) { return probe.ends_with("_preload.cpp"); }

/// The bytes of its object file.
const std::string& build_probe(toolchain::Toolchain toolchain, const HostOptions& options, const std::string& probe) {
  // Remembered here too, since answers in a sandbox share no cache.
  static std::map<std::string, std::string> built;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (built.contains(probe)) return built[probe];

  // Optimised, so that it shares no template with the student's code, which is built to call the probe.
  toolchain::Recipe recipe{{{host_compiler(), "-std=c++20", "-O1", "-fPIC", is_preloaded(probe) ? "-shared" : "-c",
                             "-I", toolchain.common, toolchain.common / "grader/worker/probes" / probe}}};
  append(recipe.command, options.includes);
  toolchain.sandbox = {};  // it is the course's own code
  const toolchain::Build build = toolchain::build(toolchain, recipe);
  if (!build.outcome.succeeded()) {
    throw SetupError(fmt::format("the toolchain cannot build the grader's own {}:\n{}", probe,
                                 first_lines(build.outcome.errors, 10)));
  }
  return built[probe] = read_file(build.file());
}

}  // namespace

toolchain::Recipe HostPlatform::recipe(const toolchain::Toolchain& toolchain, const Inputs& inputs) const {
  const HostOptions own = options();
  toolchain::Recipe recipe{.command = {{host_compiler(), "-std=c++17", "-g", "-Wall", "-Wno-sign-compare", "-pthread"}},
                           .links = {{"kit/libworker.a", toolchain.worker_library}}};
  Command& command = recipe.command;
  for (const auto* words : {&own.flags, &own.includes, &inputs.flags}) append(command, *words);
  // With whole paths, __FILE__ leads a program to the files that it reads when it runs, such as OpenCL's kernels.
  const fs::path folder = toolchain::folder_mark;
  for (const std::string& include : inputs.include_folders) append(command, {"-I", folder / include});
  for (const std::string& source : inputs.sources) append(command, {folder / source});
  for (const std::string& probe : own.probes) {
    const std::string object = "kit" / fs::path(probe).replace_extension(is_preloaded(probe) ? ".so" : ".o");
    recipe.files[object] = build_probe(toolchain, own, probe);
    if (!is_preloaded(probe)) append(command, {object});
  }
  // A probe may define every function that the program uses of a library, and still needs that library.
  append(command, {"-Wl,--no-as-needed"});
  // The C++ library comes first, or the need for a string's function could draw in the worker's main or its CUDA.
  append(command, {"-lstdc++", "kit/libworker.a", "-ldl"});
  append(command, own.libraries);
  for (const std::string& library : inputs.libraries) append(command, {"-l" + library});
  if (inputs.is_worker) append(command, {"-Wl,--wrap=main"});
  return recipe;
}

bool host_compiler_has(const std::string& library) {
  return run_captured({{host_compiler(), "-print-file-name=" + library}}).output.starts_with('/');
}

Finding not_installed(const std::string& what, const std::string& feature) {
  return {.kind = kind::not_run,
          .message = fmt::format("this task needs {}, which this machine lacks", what),
          .explanation = "To install it: scripts/install-optional " + feature};
}

}  // namespace cudalab::platforms
