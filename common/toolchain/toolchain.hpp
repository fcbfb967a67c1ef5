#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sandbox/private_space.hpp"
#include "toolchain/gpu.hpp"

namespace cudalab::toolchain {

/// Everything that building and running a student's file needs.
struct Toolchain {
  fs::path nvcc{};
  std::string host_compiler{};  ///< For nvcc. Empty if it takes its own default.
  fs::path toolkit_libraries{};
  int architecture = 75;  ///< The compute capability whose PTX the simulator is given.
  fs::path common{};      ///< Holds labkit/ and the adapter's header.
  fs::path simulator{};   ///< The folder of the substitute libraries.
  fs::path worker_library{};
  fs::path autograders{};
  fs::path cache{};
  std::optional<Gpu> gpu{};    ///< Set if programs will also run on one.
  sandbox::Sandbox sandbox{};  ///< Around the compiler and the program. By default there is none.

  bool is_confined() const { return sandbox.kind != sandbox::SandboxKind::none; }
  /// LD_LIBRARY_PATH for either device.
  std::string library_path(bool on_gpu) const;
  /// NVIDIA's cuRAND, whose host generators the simulator borrows. Empty if there is none.
  std::string curand() const;
  /// The strongest sandbox in which this toolchain works.
  sandbox::SandboxSearch find_sandbox(const std::vector<fs::path>& secrets) const;
};

/// The toolkit of this build, with the tools in `build_folder`. If that toolkit is gone, `search_script` finds another.
/// Throws SetupError if there is none.
Toolchain find_toolkit(const fs::path& build_folder, const fs::path& search_script);

/// Of the toolkit that the simulator was built for.
int toolkit_major();

/// A toolchain for one answer. In a sandbox it has a cache and a user of its own, so no answer can spoil another's.
class PrivateToolchain {
 public:
  explicit PrivateToolchain(Toolchain shared);
  const Toolchain& operator*() const { return toolchain_; }

 private:
  sandbox::PrivateSpace space_;
  Toolchain toolchain_;
};

}  // namespace cudalab::toolchain
