#pragma once

// What the warps of a few blocks did, for a replay on one SM.

#include <vector>

#include "simulator/timing/cache.hpp"
#include "simulator/timing/code.hpp"

namespace cudalab::timing {

struct LineUse {
  LineId id;
  std::uint8_t sectors;       ///< a bit for each
  std::uint8_t dram_sectors;  ///< how many it moved to or from device memory
  bool misses_l2;
  std::uint32_t kept_as = UINT32_MAX;  ///< its place among the recorder's uses of the L2 cache, if it has one
  bool joins_miss = false;             ///< another block wants it at the same moment, and misses
  std::uint32_t joined = 0;            ///< that block's use, as `kept_as`
};

/// What a load waited for in a loop.
enum class Exchange : std::uint8_t { none, counter, packed_flags };

/// One warp's access. If no lane made it, its space is `generic`.
struct Request {
  ptx::Space space = ptx::Space::generic;
  std::uint16_t lines = 0;
  std::uint8_t wavefronts = 0;  ///< or the different addresses of a read of constant memory
  std::uint8_t rounds = 0;      ///< of an atomic: the most lanes that use one word
  Exchange exchange = Exchange::none;
  std::uint32_t first = 0;       ///< its first LineUse or, in shared memory, a word
  std::uint32_t arrives_in = 0;  ///< phases of signals, numbered from 1
  std::uint32_t waits_for = 0;
};

struct Visit {
  Section* section;
  machine::Site first_site;  ///< of its function
  std::uint8_t lanes;
};

struct WarpTrace {
  std::vector<Visit> visits;
  std::vector<Request> requests;
  std::vector<LineUse> lines;
  std::uint64_t steps = 0;
};

struct BlockTrace {
  std::vector<WarpTrace> warps;
  double work = 0;                 ///< of the part that was recorded
  std::uint64_t longest_warp = 0;  ///< its steps, recorded or not

  std::uint64_t longest_trace() const { return std::ranges::max_element(warps, {}, &WarpTrace::steps)->steps; }
};

}  // namespace cudalab::timing
