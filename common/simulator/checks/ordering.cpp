#include "simulator/checks/ordering.hpp"

#include <algorithm>

namespace cudalab::checks {
namespace {

using machine::kWarpSize;

/// These keep memory bounded however many blocks a launch has.
constexpr std::size_t kMostTurns = 1 << 19;
constexpr std::size_t kMostPublishers = 1 << 16;

}  // namespace

void Ordering::tick() {
  if (now_ == kLastTime || turns_.size() == kMostTurns || published_.size() == kMostPublishers) {
    ++era_;
    now_ = 0;
    turns_ = {{0, block_->number}};
    published_.clear();
    for (BlockState& block_slot : block_slots_)
      block_slot = {block_slot.number, 0, 0, std::vector<WarpState>(block_slot.warps.size())};
  }
  ++now_;
}

void Ordering::begin_block(const machine::Block& block) {
  if (block.block_slot() >= block_slots_.size()) block_slots_.resize(block.block_slot() + 1);
  block_ = &block_slots_[block.block_slot()];
  block_->number = block.number();
  block_->warps.resize(block.warps().size());
  tick();
  // The warps' old times all lie before this, so they order nothing that happens from now on.
  block_->interval_start = now_;
  block_->acquired = 0;
  for (WarpState& warp : block_->warps) warp.acquired = 0;
}

void Ordering::begin_turn(const machine::Block& block) {
  block_ = &block_slots_[block.block_slot()];
  if (!turns_.empty() && turns_.back().block == block.number()) return;
  tick();
  turns_.push_back({now_, block.number()});
}

void Ordering::barrier() {
  tick();
  block_->interval_start = now_;
  for (const WarpState& warp : block_->warps) block_->acquired = std::max(block_->acquired, warp.acquired);
}

void Ordering::synchronise_lanes(const machine::Warp& warp, machine::LaneMask members) {
  tick();
  finer_sync_ = true;
  WarpState& state = block_->warps[warp.index()];
  if ((warp.existing() & ~members) == 0) {
    state.synchronised = now_;
    return;
  }
  if (!state.lanes) state.lanes = std::make_unique<LaneClocks>();
  std::array<Time, kWarpSize> known{};
  for (const unsigned member : machine::EachLane{members}) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) known[lane] = std::max(known[lane], (*state.lanes)[member][lane]);
    known[member] = now_;
  }
  for (const unsigned member : machine::EachLane{members}) (*state.lanes)[member] = known;
}

void Ordering::fence(const machine::Warp& warp, machine::FenceScope scope) {
  tick();
  finer_sync_ = true;
  block_->warps[warp.index()].fenced = now_;
  if (scope == machine::FenceScope::block) return;
  std::vector<Time>& published = published_[block_->number];
  published.resize(block_->warps.size());
  // A fence also publishes what the whole block did before its last barrier.
  for (Time& time : published) time = std::max(time, interval_start());
  published[warp.index()] = now_;
}

std::uint64_t Ordering::block_at(Time time) const {
  return (std::partition_point(turns_.begin() + 1, turns_.end(), [&](const Turn& turn) { return turn.start <= time; }) -
          1)
      ->block;
}

bool Ordering::precedes_by_finer_sync(Time time, unsigned thread, bool same_block, unsigned own_thread) const {
  const WarpState& own = block_->warps[own_thread / kWarpSize];
  if (same_block && thread / kWarpSize == own_thread / kWarpSize) {
    if (time < own.synchronised) return true;
    if (own.lanes && time < (*own.lanes)[own_thread % kWarpSize][thread % kWarpSize]) return true;
  }
  if (time >= std::max(own.acquired, block_->acquired)) return false;
  if (same_block) return time < block_->warps[thread / kWarpSize].fenced;
  const auto published = published_.find(block_at(time));
  return published != published_.end() && time < published->second[thread / kWarpSize];
}

}  // namespace cudalab::checks
