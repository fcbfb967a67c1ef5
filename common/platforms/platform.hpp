#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "protocol/settings.hpp"
#include "protocol/simulation.hpp"
#include "toolchain/build.hpp"

namespace cudalab::platforms {

/// What a program is built from. The paths start from the build's folder.
struct Inputs {
  std::vector<std::string> sources{};
  std::vector<std::string> include_folders{};
  std::vector<std::string> flags{};
  std::vector<std::string> libraries{};
  bool is_worker = false;  ///< The worker's main then takes the place of the program's own.
};

/// One run of a built program.
struct Launch {
  fs::path program{};
  std::vector<std::string> arguments{};
  fs::path reports{};  ///< A folder of this run's own. It is emptied first.
  sandbox::Sandbox sandbox{};
  bool graded = false;
  bool on_gpu = false;
  std::string library_path{};
  SimulatorSettings simulator{};  ///< Without the report's path.
  int ranks = 4;
  std::vector<std::string> opencl = {"oclgrind", "pocl"};  ///< On a GPU its maker's platform replaces the first.
  std::function<bool()> has_returned{};  ///< Asked after a graded run: whether the worker says that the call returned.

  /// The student's innermost line in an Event's stack. Its number is 0 if there is none.
  Location locate(const std::string& stack, const std::string& note = {}) const;
};

struct Observation {
  Outcome outcome{};
  std::optional<Simulation> report{};
};

/// Runs a command to its end, with the limits and the streams that the caller wants.
using Runner = std::function<Outcome(Command)>;

/// How the programs of one parallel model are built, started and observed.
class Platform {
 public:
  virtual ~Platform() = default;

  /// Completes "Ran ...".
  virtual std::string where() const = 0;
  /// Completes "... cannot build this".
  virtual std::string compiler() const = 0;
  /// Why it cannot be used here, and the cure. Nothing if it can.
  virtual std::optional<Finding> obstacle(const sandbox::Sandbox& /*sandbox*/) const { return std::nullopt; }
  /// What scripts/install-optional calls its packages. Empty if it needs none.
  virtual std::string feature() const { return ""; }
  /// Whether this machine's GPU, if it has one, can give a second opinion.
  virtual bool runs_on_gpu() const { return false; }
  /// A short program that ends with status 0 and no finding wherever the platform works.
  virtual std::string known_good_source() const = 0;

  /// The caller adds the sources' files.
  virtual toolchain::Recipe recipe(const toolchain::Toolchain& toolchain, const Inputs& inputs) const = 0;
  /// Builds the unoptimised code that confirms findings, given a source and `-o`. Nothing if findings need none.
  virtual std::optional<Command> debug_command(const toolchain::Toolchain& /*toolchain*/,
                                               const Inputs& /*inputs*/) const {
    return std::nullopt;
  }
  virtual Command command(const Launch& launch) const = 0;
  /// Has `run` run the launch's command, and gathers what it did. Throws SetupError if the program never starts.
  virtual Observation observe(const Launch& launch, const Runner& run) const = 0;
};

const Platform& cuda_platform();
const Platform& opencl_platform();
const Platform& pthreads_platform();
const Platform& openmp_platform();
const Platform& mpi_platform();

/// By its name in a manifest.
const Platform& find_platform(const std::string& name);

/// Host code that died of a signal, as a finding.
Finding describe_crash(int signal, std::vector<Location> locations);

}  // namespace cudalab::platforms
