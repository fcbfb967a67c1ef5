#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/runtime/host_sites.hpp"

namespace cudalab::runtime {

struct HostVariable {
  std::string name{};
  std::uintptr_t start = 0;
  std::uint64_t size = 0;
  std::optional<std::uint64_t> pointee_size{};  ///< only for a pointer; 0 if it does not say
  HostLine declared{};
  bool live = true;  ///< If not, its place may hold another variable.
};

/// The host's variables: locals from the program's DWARF, and globals from its ELF symbols.
class HostVariables {
 public:
  explicit HostVariables(HostSites& sites) : sites_(sites) {}

  /// Those that the compiler has given a fixed place, as it does for all of them when it does not optimise.
  std::vector<HostVariable> locals_of(const StackFrame& frame);
  /// A global, or a local of the calling thread.
  std::optional<HostVariable> holding(std::uintptr_t address);
  /// A local of the calling thread whose value is this address.
  std::optional<HostVariable> pointer_to(std::uintptr_t address);

  /// A place, counted from the top of a frame, or the value that it holds.
  struct Slot {
    std::int64_t offset;
    bool indirect;
  };
  /// What is the same in every call. A variable-length array has its size multiplied by each last index plus one.
  struct Local {
    HostVariable variable;
    Slot place;
    std::vector<Slot> last_indices{};
  };

 private:
  std::optional<HostVariable> global_holding(std::uintptr_t address);

  HostSites& sites_;
  std::map<std::uintptr_t, std::vector<Local>> locals_;  ///< by program counter
  std::map<std::uintptr_t, HostVariable> globals_;       ///< by start
};

}  // namespace cudalab::runtime
