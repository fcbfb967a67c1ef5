#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalab::inline protocol {

/// The kinds of finding that the tools tell apart. An autograder may use any other name as well.
namespace kind {
using Name = const char*;
// The simulator's.
inline constexpr Name out_of_bounds = "out-of-bounds", misaligned = "misaligned", use_after_free = "use-after-free",
                      host_pointer_on_device = "host-pointer-on-device",
                      device_pointer_on_host = "device-pointer-on-host", leak = "leak",
                      uninitialized_read = "uninitialized-read", race = "race",
                      barrier_divergence = "barrier-divergence", invalid_launch = "invalid-launch",
                      bad_api_call = "bad-api-call", missing_sync = "missing-sync", endless_loop = "endless-loop",
                      stack_overflow = "stack-overflow", unsupported = "unsupported";
// The grader's.
inline constexpr Name compile_error = "compile-error", crash = "crash", timeout = "timeout", not_run = "not-run",
                      grader_error = "grader-error", forged_evidence = "forged-evidence";
}  // namespace kind

/// A source line that a finding points to.
struct Location {
  std::string file{};
  int line = 0;
  std::string note{};           ///< What happened there, such as "written by thread (5, 0)".
  std::string source{};         ///< The text of the line, once it has been looked up.
  std::uint32_t host_site = 0;  ///< Only inside the simulator: the call stack whose line is still to be looked up.
};

/// Where the two accesses of a race meet. They are in the order of the finding's locations.
struct Collision {
  std::string array{};  ///< In words: "shared array `tile`".
  std::uint64_t element = 0;
  std::uint64_t elements = 0;
  std::array<std::string, 2> threads{};
  std::array<bool, 2> writes{};
  bool same_block = false;
};

/// Which cells of a result are wrong. A large result has several cells to a mark, and the worst of them decides.
struct CellMap {
  std::string name{};
  std::size_t rows = 0;  ///< 0 for an array that is no matrix: its marks run on from line to line.
  std::size_t columns = 0;
  std::size_t mark_height = 1;
  std::size_t mark_width = 1;
  std::vector<std::string> marks{};  ///< `.` is right, `*` wrong and `?` untouched.
  std::string untouched{};           ///< What `?` means here: "never written" or "unchanged".
  std::uint64_t wrong_cells = 0;
  std::string values{};  ///< The finding's details, without the map that they draw in characters.
};

/// One mistake, whether the simulator, the compiler or an autograder found it.
struct Finding {
  std::string kind{};         ///< A fixed name, such as "race" or "never-written".
  std::string message{};      ///< What is wrong, in a line.
  std::string explanation{};  ///< The likely cause, in a sentence or two.
  std::string details{};      ///< Lines shown as they are: a table of values, a map, the compiler's words.
  std::vector<Location> locations{};
  std::string example{};  ///< The call that showed it.
  std::string kernel{};
  std::string error{};  ///< The CUDA error that the program was given.
  std::uint64_t count = 1;
  bool fatal = false;
  bool confirmed = true;  ///< False while the optimiser could be the cause.
  std::optional<Collision> collision{};
  std::optional<CellMap> map{};
};

}  // namespace cudalab::inline protocol
