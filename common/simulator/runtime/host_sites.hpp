#pragma once

#include <elfutils/libdwfl.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/machine/region.hpp"
#include "simulator/runtime/settings.hpp"

namespace cudalab::runtime {

struct HostLine {
  std::string file;  ///< empty if the program has no line information
  std::uint32_t line = 0;
  bool in_library = false;
};

struct StackFrame {
  std::uintptr_t pc;
  std::uintptr_t bottom;  ///< its stack pointer
  std::uintptr_t top;     ///< its caller's; 0 for the last frame
  bool interrupted;       ///< by a signal
};

/// The calling thread's, innermost first. In a signal handler they go on into the interrupted code.
std::vector<StackFrame> stack_frames(std::size_t most = 64);

HostLine declaration_of(Dwarf_Die* entry);

/// Numbers the host's call stacks, which is cheap, and turns one into the user's line only on request.
class HostSites {
 public:
  using Stack = std::vector<std::uintptr_t>;

  explicit HostSites(const Settings& settings) : settings_(settings) {}

  /// Also works in a signal handler, where it sees the interrupted code.
  machine::HostSite here();
  machine::HostSite number(Stack stack);
  const HostLine& line(machine::HostSite site);
  /// Null for the simulator's own code, and where there is none.
  Dwfl_Module* module_at(std::uintptr_t address);

 private:
  HostLine resolve(const Stack& stack);

  const Settings& settings_;
  std::map<Stack, machine::HostSite> numbers_;
  std::vector<const Stack*> stacks_{nullptr};
  std::map<machine::HostSite, HostLine> lines_{{0, {}}};
  Dwfl* debug_information_ = nullptr;
};

}  // namespace cudalab::runtime
