#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "simulator/checks/per_region.hpp"
#include "simulator/machine/observer.hpp"

namespace cudalab::checks {

/// A set of addresses. Past a limit it stops growing, which can hide a conflict but never invent one.
class Ranges {
 public:
  struct Range {
    machine::Address low;
    machine::Address high;
    bool operator==(const Range&) const = default;
  };

  void add(machine::Address low, machine::Address high) {
    if (!ranges_.empty() && low >= ranges_.back().low && low <= ranges_.back().high) {
      ranges_.back().high = std::max(ranges_.back().high, high);
    } else if (!full_) {
      append(low, high);
    }
  }

  /// Sorts and joins the ranges. The questions below need this first.
  void normalise();
  bool overlaps(machine::Address low, machine::Address high) const;
  /// An address that both hold.
  std::optional<machine::Address> shared_with(const Ranges& other) const;
  const std::vector<Range>& ranges() const { return ranges_; }
  bool operator==(const Ranges& other) const { return ranges_ == other.ranges_; }

 private:
  void append(machine::Address low, machine::Address high);

  std::vector<Range> ranges_;
  std::size_t normalise_at_ = 64;
  bool full_ = false;
};

/// What one launch, copy or fill does to one region. Atomics do not conflict with each other.
struct RegionUse {
  Ranges reads;
  Ranges writes;
  Ranges atomics;

  void normalise() {
    for (Ranges* ranges : {&reads, &writes, &atomics}) ranges->normalise();
  }
  bool operator==(const RegionUse&) const = default;
};

/// By the region's base address.
using Footprint = std::map<machine::Address, RegionUse>;

/// Records a launch's footprint, for the checks between streams and against the host.
class FootprintRecorder : public machine::Observer {
 public:
  /// With one stream, only memory that the host can reach matters.
  explicit FootprintRecorder(bool several_streams) : several_streams_(several_streams) {}

  bool wants_accesses(bool shared, bool) const override { return !shared; }
  void on_access(const machine::Access& access) override;
  Footprint take();

 private:
  bool several_streams_;
  PerRegion<RegionUse> uses_;
};

/// Of a kernel that may start before the previous one has ended: what a block uses until one of its warps waits.
class EarlyFootprintRecorder : public FootprintRecorder {
 public:
  EarlyFootprintRecorder() : FootprintRecorder(true) {}

  void on_grid_wait(const machine::Warp& warp) override;
  void on_block_end(const machine::Block& block) override;
  void on_access(const machine::Access& access) override;

 private:
  std::set<std::uint64_t> have_waited_;  ///< blocks
};

}  // namespace cudalab::checks
