#pragma once

#include <string>
#include <vector>

namespace cudalab::sandbox_helper {

struct Rules {
  int user = 0;  ///< 0 keeps ours.
  std::string directory;
  bool own_namespaces = false;  ///< The network and the other processes are already out of reach.
  bool gpu = false;
  std::vector<std::string> readable;
  std::vector<std::string> writable;
};

/// Ends the program unless `worked`: nothing may run half confined.
void require(bool worked, const std::string& what);

/// Closes every other path, by Landlock. Does nothing on a kernel without it, where the files' permissions must do.
void restrict_paths(const Rules& rules);

void restrict_system_calls(const Rules& rules);

}  // namespace cudalab::sandbox_helper
