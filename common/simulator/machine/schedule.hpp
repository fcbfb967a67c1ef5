#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace cudalab::machine {

/// The seeded choices of a hostile order. The standard's distributions differ between libraries, so none is used.
class Schedule {
 public:
  Schedule(std::uint64_t seed, unsigned resident_blocks)
      : random_(seed), wave_size_(std::min(resident_blocks, kLargestWave)) {}

  /// How many blocks run together when none waits for another.
  unsigned wave_size() const { return wave_size_; }

  /// The block to start after `started` others. Blocks are shuffled only within a wave, which the device can hold at
  /// once, so a block that waits for those with lower numbers never keeps them from starting.
  std::uint64_t next_block(std::uint64_t started, std::uint64_t blocks) {
    if (wave_.empty()) {
      wave_.resize(std::min<std::uint64_t>(wave_size_, blocks - started));
      std::iota(wave_.begin(), wave_.end(), started);
      shuffle(wave_);
    }
    const std::uint64_t block = wave_.back();
    wave_.pop_back();
    return block;
  }

  /// For how many rounds a warp stops at a switch point; 0 goes on. A lost update needs one warp to stop for as long as
  /// another's whole update takes, so some stops are long.
  unsigned stall() {
    const std::uint64_t choice = random_() % 8;
    return choice < 5 ? 0 : choice < 7 ? 1 : 1 + static_cast<unsigned>(random_() % kLongestStall);
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[random_() % left]);
  }

 private:
  static constexpr unsigned kLargestWave = 8;
  static constexpr unsigned kLongestStall = 32;

  std::mt19937_64 random_;
  unsigned wave_size_;
  std::vector<std::uint64_t> wave_;
};

}  // namespace cudalab::machine
