#pragma once

#include <string>

namespace cudalab::inline protocol {

/// One thing that a probe saw a program do. Each file in probes/ lists its kinds, and what their fields hold.
///
/// Events go to the file that CUDALAB_EVENTS names as they happen, so that a crash loses none. Each is the line
/// `1 KIND NAME ACTOR PEER AMOUNT SIZE STACK`, with tabs between the fields, and then SIZE bytes.
struct Event {
  std::string kind{};
  std::string name{};
  int actor = 0;  ///< The thread, rank or OpenCL platform that did it.
  int peer = 0;
  long long amount = 0;
  std::string bytes{};
  std::string stack{};  ///< Addresses within the program, innermost first, as addr2line takes them.
};

}  // namespace cudalab::inline protocol
