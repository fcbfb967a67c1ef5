// OpenCL. Marks come from Oclgrind, a device that checks every access, and from PoCL, which runs kernels on the CPU.

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "platforms/host.hpp"
#include "platforms/oclgrind.hpp"
#include "platforms/opencl_calls.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::platforms {
namespace {

// Each of these gives what OpenCL's loader needs to find a platform, the name of its library, or "" if there is none.

std::string oclgrind_library() {
  const std::optional<fs::path> program = find_program("oclgrind");
  if (!program) return "";
  const fs::path prefix = fs::canonical(*program).parent_path().parent_path();
  for (const char* folder : {"lib/oclgrind", "lib", "lib64"}) {
    const fs::path library = prefix / folder / "liboclgrind-rt-icd.so";
    if (fs::exists(library)) return library;
  }
  return "";
}

std::string pocl_library() {
  std::vector<fs::path> prefixes = folders_in("CONDA_PREFIX");
  prefixes.insert(prefixes.end(), {"/", "/usr/local"});
  for (const fs::path& prefix : prefixes) {
    if (const auto entry = try_read_file(prefix / "etc/OpenCL/vendors/pocl.icd")) return std::string(trim(*entry));
  }
  return "";
}

std::string nvidia_library() {
  static const char* const name = "libnvidia-opencl.so.1";
  static const bool installed = dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr;
  return installed ? name : "";
}

/// A folder that lists only the platforms which the launch asks for.
fs::path list_platforms(const Launch& launch) {
  const std::map<std::string, std::string (*)()> libraries = {{"oclgrind", oclgrind_library}, {"pocl", pocl_library}};
  fs::path folder = launch.reports / "vendors";
  fs::remove_all(folder);
  for (const std::string& name : launch.opencl) {
    if (!libraries.contains(name)) throw SetupError(fmt::format("`{}` is neither oclgrind nor pocl", name));
    const bool replaced = launch.on_gpu && name == launch.opencl.front();
    write_file(folder / (name + ".icd"), (replaced ? nvidia_library() : libraries.at(name)()) + "\n");
  }
  return folder;
}

void count_kernels(Simulation& report) {
  for (const Event& launch : report.events_of("finished")) {
    const Counts counts = parse_oclgrind_counts(launch.bytes);
    auto kernel = std::ranges::find(report.kernels, launch.name, &Kernel::name);
    if (kernel == report.kernels.end()) {
      kernel = report.kernels.emplace(kernel);
      kernel->name = launch.name;
    }
    ++kernel->launches;
    kernel->counts += counts;
  }
}

class OpenCl : public HostPlatform {
 public:
  std::string where() const override { return "with OpenCL"; }

  std::string feature() const override { return "opencl"; }

  std::optional<Finding> obstacle(const sandbox::Sandbox& /*sandbox*/) const override {
    if (pocl_library().empty()) return not_installed("OpenCL with PoCL", feature());
    if (oclgrind_library().empty()) return not_installed("Oclgrind", feature());
    if (!host_compiler_has("libOpenCL.so")) return not_installed("OpenCL's library", feature());
    return std::nullopt;
  }

  bool runs_on_gpu() const override { return !nvidia_library().empty(); }

  std::string known_good_source() const override { return "#include <CL/opencl.hpp>\nint main() {}\n"; }

  HostOptions options() const override {
    return {.probes = {"opencl_commands.cpp", "opencl_objects.cpp"}, .libraries = {"-lOpenCL"}};
  }

  Command command(const Launch& launch) const override {
    Command command{{launch.program}};
    append(command, launch.arguments);
    command.environment = {{"OCL_ICD_VENDORS", list_platforms(launch).string() + "/"},
                           {"OCLGRIND_LOG", launch.reports / "oclgrind.log"},
                           {"OCLGRIND_CHECK_API", "1"},
                           {"OCLGRIND_DATA_RACES", "1"},
                           {"OCLGRIND_UNIFORM_WRITES", "1"},
                           {"OCLGRIND_UNINITIALIZED", "1"},
                           // Races are told last, after a report for each use of what they spoiled.
                           {"OCLGRIND_MAX_ERRORS", "20000"},
                           // The optimiser moves lines, and makes instructions that Oclgrind lacks.
                           {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable"},
                           {"OCLGRIND_NUM_THREADS", "1"}};
    if (!launch.graded) return command;
    command.environment.insert({{"OCLGRIND_INST_COUNTS", "1"},
                                {"LC_ALL", "C"},  // for the counts
                                {"POCL_DEVICES", "pthread"},
                                {"POCL_MAX_PTHREAD_COUNT", "2"},
                                // PoCL would compile each kernel again for every size of group.
                                {"POCL_WORK_GROUP_SPECIALIZATION", "0"},
                                {"POCL_CACHE_DIR", launch.reports.parent_path() / ".pocl"}});
    return command;
  }

  void explain(const Launch& launch, const Outcome& outcome, Simulation& report) const override {
    count_kernels(report);
    const std::string log = try_read_file(launch.reports / "oclgrind.log", 16 * mebibyte).value_or("");
    std::optional<Finding> mistake = explain_oclgrind_log(log);
    if (!mistake) mistake = explain_opencl_calls(launch, outcome, report);
    if (!mistake) mistake = find_opencl_leak(launch, report);
    if (!mistake && outcome.ending == Ending::signalled && contains(outcome.errors, "Final linking of kernel")) {
      mistake = Finding{.kind = kind::unsupported,
                        .message = "PoCL cannot compile kernels here",
                        .explanation =
                            "It needs the linker, and to move files within its cache. In a sandbox without bubblewrap, "
                            "that takes Linux 5.19."};
    }
    if (mistake) report.findings = {*mistake};
  }
};

}  // namespace

const Platform& opencl_platform() {
  static const OpenCl only;
  return only;
}

}  // namespace cudalab::platforms
