#pragma once

#include <deque>

#include "simulator/timing/memory_pipeline.hpp"

namespace cudalab::timing {

enum class Stall : std::uint8_t {
  selected,
  not_selected,
  wait,
  math_pipe_throttle,
  mio_throttle,
  short_scoreboard,
  long_scoreboard,
  barrier,
  membar,
  branch_resolving,
};
inline constexpr std::array kStallNames = {
    "selected",        "not_selected", "wait",   "math_pipe_throttle", "mio_throttle", "short_scoreboard",
    "long_scoreboard", "barrier",      "membar", "branch_resolving"};
using StallCycles = std::array<double, kStallNames.size()>;

/// Times are in cycles.
struct Replay {
  double cycles = 0;
  double longest_block = 0;
  double prologue = 0;  ///< until the first blocks have all that they load before they wait for the previous kernel
  std::vector<double> block_starts;
  std::map<std::string, double> busy;  ///< by the names of Profile::throughput
  std::vector<StallCycles> stalls;     ///< by site
  double fp32_operations = 0;
  double fp64_operations = 0;
  double tensor_operations = 0;
  double l1_hit_rate = 0;
  double l2_hit_rate = 0;
};

/// Runs the recorded blocks on one SM, `resident` at a time.
Replay replay(const Card& card, const Allotment& allotment, KernelCode& code, const std::deque<BlockTrace>& blocks,
              std::size_t resident, std::size_t sites);

}  // namespace cudalab::timing
