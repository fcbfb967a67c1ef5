#include "toolchain/toolchain.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::toolchain {

std::string Toolchain::library_path(bool on_gpu) const {
  std::vector<std::string> folders = {on_gpu ? "" : simulator, environment_variable("LD_LIBRARY_PATH"),
                                      toolkit_libraries};
  std::erase(folders, "");
  return join(folders, ":");
}

std::string Toolchain::curand() const {
  const fs::path library = toolkit_libraries / "libcurand.so.10";
  return fs::exists(library) ? library : "";
}

sandbox::SandboxSearch Toolchain::find_sandbox(const std::vector<fs::path>& secrets) const {
  const fs::path lib = worker_library.parent_path();
  return sandbox::find_sandbox({lib / "cudalab-sandbox", nvcc, {toolkit_libraries, lib}}, secrets);
}

Toolchain find_toolkit(const fs::path& build_folder, const fs::path& search_script) {
  Toolchain found{.nvcc = CUDALAB_NVCC,
                  .host_compiler = CUDALAB_HOST_COMPILER,
                  .simulator = build_folder / "lib/simulator",
                  .worker_library = build_folder / "lib/libcudalab_worker.a",
                  .autograders = build_folder / "bin"};
  if (!fs::exists(found.nvcc)) {
    const Outcome search = run_captured({{search_script}});
    const std::vector<std::string> lines = split_lines(search.output);
    if (!search.succeeded() || lines.size() != 2) {
      throw SetupError(
          fmt::format("cudalab needs the nvcc of CUDA Toolkit {} on PATH.\n{}", toolkit_major(), trim(search.errors)));
    }
    found.nvcc = fs::canonical(lines[0]);
    found.host_compiler = lines[1];
  }

  const fs::path toolkit = found.nvcc.parent_path().parent_path();
  const std::string runtime = fmt::format("libcudart.so.{}", toolkit_major());
  for (const fs::path& folder : {fs::path(CUDALAB_TOOLKIT_LIBRARIES), toolkit / "lib64", toolkit / "lib"}) {
    found.toolkit_libraries = folder;
    if (fs::exists(folder / runtime)) return found;
  }
  throw SetupError(
      fmt::format("cudalab was built for CUDA {}, but there is no {} beside {}. Put that toolkit's nvcc first on PATH, "
                  "or build cudalab again",
                  toolkit_major(), runtime, found.nvcc.string()));
}

int toolkit_major() { return CUDALAB_TOOLKIT_MAJOR; }

PrivateToolchain::PrivateToolchain(Toolchain shared) : space_(shared.sandbox), toolchain_(std::move(shared)) {
  toolchain_.sandbox = space_.sandbox();
  if (toolchain_.is_confined()) toolchain_.cache = space_.folder();
}

}  // namespace cudalab::toolchain
