#pragma once

#include <vector>

#include "simulator/timing/cache.hpp"

namespace cudalab::timing {

/// Blocks run in turn here, so only the first to read a line misses the L2 cache. On a GPU, the blocks of a wave run
/// together, and all that want the line at the same moment wait for it. This finds such reads.
class FirstReads {
 public:
  struct Read {
    LineId id = 0;
    std::uint64_t block = 0;  ///< in the order of their starts
    std::uint64_t steps = 0;  ///< of its warp, which stand for the time
    std::uint32_t kept_as = 0;
    std::uint32_t launch = 0;
    bool misses_l2 = false;
  };

  /// `wave` is the number of blocks that run together.
  void begin_launch(std::uint64_t wave) {
    reads_.resize(kLines);
    wave_ = wave;
    ++launch_;
  }

  /// The read by an earlier block that this one comes together with, or null.
  const Read* add(const Read& read) {
    Read& first = reads_[(read.id + (read.id >> 25) * kRegionStride) % kLines];
    if (first.id != read.id || first.launch != launch_ || read.block - first.block >= wave_) {
      first = read;
      first.launch = launch_;
      return nullptr;
    }
    const bool together = read.steps <= first.steps + kMoment && first.steps <= read.steps + kMoment;
    return together && first.block != read.block ? &first : nullptr;
  }

 private:
  static constexpr std::size_t kLines = 1 << 14;
  static constexpr std::size_t kRegionStride = 6257;  ///< keeps the starts of the arrays apart
  static constexpr std::uint64_t kMoment = 128;       ///< about the steps that a warp could run during a miss

  std::vector<Read> reads_;
  std::uint64_t wave_ = 0;
  std::uint32_t launch_ = 0;
};

}  // namespace cudalab::timing
