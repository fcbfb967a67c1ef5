#include "simulator/machine/block.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/launch.hpp"

namespace cudalab::machine {
namespace {

constexpr int kAnywhere = -1;

}  // namespace

Block::Block(Launch& launch, Cluster& cluster, unsigned rank)
    : launch_(launch),
      cluster_(cluster),
      rank_(rank),
      block_slot_(cluster.slot() * launch.shape().cluster.volume() + rank) {
  const auto count = static_cast<unsigned>(round_up(launch.shape().block.volume(), kWarpSize) / kWarpSize);
  warps_.reserve(count);
  for (unsigned index = 0; index < count; ++index) warps_.emplace_back(launch, *this, index);
  for (Warp& warp : warps_) order_.push_back(&warp);
}

void Block::start(std::uint64_t number) {
  number_ = number;
  coordinates_ = launch_.shape().grid.at(number);
  steps_ = 0;
  has_run_ = has_ended_ = false;
  for (const unsigned id : EachLane{std::exchange(barriers_in_use_, 0)}) barriers_[id] = {};
  for (Warp& warp : warps_) warp.revive();
  for (Region* region : in_use_) fill_with_poison(region->bytes, region->size);
  launch_.tell(&Observer::on_block_begin, *this);
}

Turn Block::run(bool timed_out) {
  const std::uint64_t steps_before = launch_.steps;
  launch_.set_deadline(steps_);
  launch_.tell(&Observer::on_block_turn, *this);
  for (bool first_round = !std::exchange(has_run_, true);; first_round = false) {
    if (Schedule* schedule = launch_.schedule()) schedule->shuffle(order_);
    const std::uint64_t steps_before_round = launch_.steps;
    Turn turn = Turn::finished;
    bool live = false;
    for (Warp* warp : order_) {
      if (first_round) warp->start();  // only now, so that it can reuse the frame of a warp that has ended
      turn = std::max(turn, warp->run(timed_out));
      live |= warp->live() != 0;
    }
    if (!live) break;
    const bool released = release_barriers();
    timed_out = false;
    if (turn == Turn::blocked && (released || launch_.steps != steps_before_round)) continue;
    if (turn != Turn::finished) {
      steps_ += launch_.steps - steps_before;
      return turn;
    }
    if (!released) give_up();
  }
  has_ended_ = true;
  launch_.tell(&Observer::on_block_end, *this);
  return Turn::finished;
}

void Block::collect_waiters(int barrier) {
  waiters_.clear();
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths()) {
      const bool at_barrier = path.state == Path::at_barrier;
      if (barrier != kAnywhere && !(at_barrier && path.barrier == barrier)) continue;
      const bool whole_block = at_barrier && barriers_[path.barrier].expected_threads == 0;
      waiters_.push_back({&warp, path.lanes, path.waiting_site(), at_barrier, whole_block});
    }
  }
}

void Block::announce_part(unsigned barrier) {
  launch_.tell(&Observer::on_phase_end, *this, signal_of(barrier));
  for (const Waiter& waiter : waiters_) launch_.tell(&Observer::on_pass, *waiter.warp, waiter.site, signal_of(barrier));
}

bool Block::release_barriers() {
  unsigned live_threads = 0;
  for (const Warp& warp : warps_) live_threads += count_lanes(warp.live());
  bool any = false;
  for (const unsigned id : EachLane{barriers_in_use_}) {
    Barrier& barrier = barriers_[id];
    const bool full = barrier.expected_threads == 0
                          ? barrier.threads == live_threads
                          : count_lanes(barrier.arrived_warps) * kWarpSize >= barrier.expected_threads;
    if (!full) continue;
    collect_waiters(static_cast<int>(id));
    if (barrier.expected_threads != 0) announce_part(id);
    if (id < kNamedBarriers) launch_.tell(&Observer::on_barrier, *this, std::span<const Waiter>(waiters_));
    released_ = std::exchange(barrier, {});
    barriers_in_use_ &= ~(1U << id);
    for (Warp& warp : warps_) {
      for (Path& path : warp.paths()) {
        if (path.state == Path::at_barrier && path.barrier == id) warp.resume(path);
      }
    }
    any = true;
  }
  return any;
}

void Block::give_up() {
  collect_waiters(kAnywhere);
  launch_.tell(&Observer::on_stuck, *this, std::span<const Waiter>(waiters_));
  const Waiter& waiter = waiters_.front();
  const unsigned thread = waiter.warp->thread(first_lane(waiter.lanes));
  const Halt::Cause cause = barriers_in_use_ >> kNamedBarriers == 0 ? Halt::deadlock : Halt::partial_warpgroup;
  throw Halt{cause, waiter.site, number_, thread, {}};
}

Region* Block::add_shared_region(std::uint32_t number) {
  const auto& variables = launch_.kernel().program.shared_variables();
  if (number >= window::kFirstRemote) return cluster_.remote_region(number);
  if (number == 0 || number >= variables.size()) return nullptr;
  shared_.resize(variables.size());
  Region& region = *(shared_[number] = std::make_unique<Region>());
  region.kind = Region::shared;
  region.id = number;
  region.block_rank = rank_;
  region.name = variables[number].name;
  region.base = variables[number].address;
  region.size = number == Program::kDynamicShared ? launch_.shape().dynamic_shared_bytes : variables[number].bytes;
  region.prepare();
  in_use_.push_back(&region);
  return &region;
}

}  // namespace cudalab::machine
