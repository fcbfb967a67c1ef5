#pragma once

#include <string_view>

#include "platforms/platform.hpp"

namespace cudalab::platforms {

struct HostOptions {
  std::vector<std::string> flags{};      ///< For the student's code.
  std::vector<std::string> includes{};   ///< Flags that find the library's headers.
  std::vector<std::string> probes{};     ///< Files of grader/worker/probes/.
  std::vector<std::string> libraries{};  ///< Flags for the linker.
};

/// A platform whose programs the host compiler builds, with probes that record what they do. It turns those records
/// into the report that the simulator would give.
class HostPlatform : public Platform {
 public:
  std::string compiler() const override { return "the compiler"; }
  std::string known_good_source() const override { return "#include <vector>\nint main() {}\n"; }
  toolchain::Recipe recipe(const toolchain::Toolchain& toolchain, const Inputs& inputs) const override;
  Observation observe(const Launch& launch, const Runner& run) const override;

  virtual HostOptions options() const = 0;
  /// How often to try a program that fails before its first line.
  virtual int attempts() const { return 1; }
  /// Adds findings and counts to a report that holds the run's events.
  virtual void explain(const Launch& launch, const Outcome& outcome, Simulation& report) const = 0;
};

/// Whether the host compiler's linker would find this file.
bool host_compiler_has(const std::string& library);

/// The obstacle of a platform whose packages scripts/install-optional installs as `feature`.
Finding not_installed(const std::string& what, const std::string& feature);

/// Stops at the first that is damaged.
std::vector<Event> parse_events(std::string_view text);

/// A file that a program's report names is the student's own source, and no header or adapter.
bool is_student_source(std::string_view file);

}  // namespace cudalab::platforms
