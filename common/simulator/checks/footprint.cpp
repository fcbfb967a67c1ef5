#include "simulator/checks/footprint.hpp"

#include <algorithm>

#include "simulator/machine/block.hpp"

namespace cudalab::checks {
namespace {

constexpr std::size_t kMostRanges = 1 << 12;

}  // namespace

void Ranges::append(machine::Address low, machine::Address high) {
  ranges_.push_back({low, high});
  if (ranges_.size() < normalise_at_) return;
  normalise();
  full_ = ranges_.size() > kMostRanges;
  normalise_at_ = std::max(normalise_at_, 2 * ranges_.size());
}

void Ranges::normalise() {
  std::ranges::sort(ranges_, {}, &Range::low);
  std::size_t kept = 0;
  for (const Range range : ranges_) {
    if (kept > 0 && range.low <= ranges_[kept - 1].high) {
      ranges_[kept - 1].high = std::max(ranges_[kept - 1].high, range.high);
    } else {
      ranges_[kept++] = range;
    }
  }
  ranges_.resize(kept);
}

bool Ranges::overlaps(machine::Address low, machine::Address high) const {
  const auto next = std::ranges::upper_bound(ranges_, low, {}, &Range::high);
  return next != ranges_.end() && next->low < high;
}

std::optional<machine::Address> Ranges::shared_with(const Ranges& other) const {
  for (auto a = ranges_.begin(), b = other.ranges_.begin(); a != ranges_.end() && b != other.ranges_.end();) {
    if (a->low < b->high && b->low < a->high) return std::max(a->low, b->low);
    ++(a->high < b->high ? a : b);
  }
  return std::nullopt;
}

void FootprintRecorder::on_access(const machine::Access& access) {
  machine::Region& region = *access.region;
  if (!region.is_host_visible() && !several_streams_) return;
  RegionUse& use = uses_[region];
  Ranges& ranges = access.kind == machine::AccessKind::load                   ? use.reads
                   : access.instruction->ordering == machine::Ordering::plain ? use.writes
                                                                              : use.atomics;
  // Polling is how a kernel watches for a signal from elsewhere.
  if (access.kind == machine::AccessKind::load && access.instruction->ordering != machine::Ordering::plain) return;
  if (access.contiguous || access.high - access.low == access.size)
    return ranges.add(region.base + access.low, region.base + access.high);
  for (const unsigned lane : machine::EachLane{access.lanes}) {
    ranges.add(region.base + access.offset[lane], region.base + access.offset[lane] + access.size);
  }
}

Footprint FootprintRecorder::take() {
  Footprint footprint;
  for (auto& [region, use] : uses_) footprint[region->base] = std::move(use);
  return footprint;
}

void EarlyFootprintRecorder::on_grid_wait(const machine::Warp& warp) { have_waited_.insert(warp.block().number()); }

void EarlyFootprintRecorder::on_block_end(const machine::Block& block) { have_waited_.erase(block.number()); }

void EarlyFootprintRecorder::on_access(const machine::Access& access) {
  if (!have_waited_.contains(access.warp->block().number())) FootprintRecorder::on_access(access);
}

}  // namespace cudalab::checks
