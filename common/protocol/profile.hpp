#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cudalab::inline protocol {

/// The part of the warps' time that goes to one source line: running it, and waiting for its results.
struct HotLine {
  std::string file;
  int line = 0;
  double share = 0;
  std::string stall;  ///< The commonest reason, as in Profile::stalls.
};

/// What the performance model predicts for one launch. Shares are from 0 to 1.
struct Profile {
  double duration_us = 0;
  double overhead_us = 0;  ///< The part that starting and ending the kernel takes.
  std::uint64_t blocks = 0;
  std::uint64_t threads = 0;  ///< Of a block.
  unsigned registers = 0;     ///< Of a thread.
  unsigned local_bytes = 0;   ///< Of a thread: arrays and spilled registers.
  unsigned spilled_bytes = 0;
  std::uint64_t shared_bytes = 0;  ///< Of a block.
  unsigned resident_blocks = 0;    ///< On one SM.
  std::string occupancy_limit;     ///< warps, blocks, registers or shared
  double theoretical_occupancy = 0;
  double achieved_occupancy = 0;  ///< Of the SMs that have work.
  double imbalance = 1;           ///< The work of the busiest SM over the mean of all SMs.
  double fp32_operations = 0;
  double fp64_operations = 0;
  double tensor_operations = 0;
  double dram_bytes = 0;
  double l1_hit_rate = 0;
  double l2_hit_rate = 0;
  /// The time that each unit is busy, over the whole card: issue, fp32, fp64, integer, special, l1, constant, l2,
  /// dram, atomics, block_launch, pcie and, if they are used, tensor.
  std::map<std::string, double> throughput{};
  /// What the warps' time goes to, by Nsight Compute's names: selected, not_selected, wait, math_pipe_throttle,
  /// mio_throttle, short_scoreboard, long_scoreboard, barrier, membar and branch_resolving.
  std::map<std::string, double> stalls{};
  std::vector<HotLine> lines{};  ///< The hottest first.
};

}  // namespace cudalab::inline protocol
