#include "simulator/machine/block.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/launch.hpp"

namespace cudalab::machine {
namespace {

constexpr int kAnywhere = -1;

}  // namespace

Block::Block(Launch& launch, unsigned block_slot) : launch_(launch), block_slot_(block_slot) {
  const auto count = static_cast<unsigned>(round_up(launch.shape().block.volume(), kWarpSize) / kWarpSize);
  warps_.reserve(count);
  for (unsigned index = 0; index < count; ++index) warps_.emplace_back(launch, *this, index);
  for (Warp& warp : warps_) order_.push_back(&warp);
}

void Block::start(std::uint64_t number) {
  number_ = number;
  coordinates_ = launch_.shape().grid.at(number);
  steps_ = 0;
  has_run_ = false;
  barriers_ = {};
  for (Region* region : in_use_) fill_with_poison(region->bytes, region->size);
  launch_.tell(&Observer::on_block_begin, *this);
}

Turn Block::run() {
  const std::uint64_t steps_before = launch_.steps;
  launch_.set_deadline(steps_);
  launch_.tell(&Observer::on_block_turn, *this);
  for (bool first_round = !std::exchange(has_run_, true);; first_round = false) {
    if (Schedule* schedule = launch_.schedule()) schedule->shuffle(order_);
    Turn turn = Turn::finished;
    bool live = false;
    for (Warp* warp : order_) {
      if (first_round) warp->start();  // only now, so that it can reuse the frame of a warp that has ended
      turn = std::max(turn, warp->run());
      live |= warp->live() != 0;
    }
    if (!live) break;
    const bool released = release_barriers();
    if (turn != Turn::finished) {
      steps_ += launch_.steps - steps_before;
      return turn;
    }
    if (!released) give_up();
  }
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

bool Block::release_barriers() {
  unsigned live_threads = 0;
  for (const Warp& warp : warps_) live_threads += count_lanes(warp.live());
  bool any = false;
  for (int id = 0; id < static_cast<int>(kBarriers); ++id) {
    Barrier& barrier = barriers_[id];
    const bool full = barrier.expected_threads == 0
                          ? barrier.threads == live_threads
                          : count_lanes(barrier.arrived_warps) * kWarpSize >= barrier.expected_threads;
    if (!full) continue;
    collect_waiters(id);
    launch_.tell(&Observer::on_barrier, *this, std::span<const Waiter>(waiters_));
    released_ = std::exchange(barrier, {});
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
  throw Halt{Halt::deadlock, waiter.site, number_, waiter.warp->thread(first_lane(waiter.lanes)), {}};
}

Region* Block::add_shared_region(std::uint32_t number) {
  const auto& variables = launch_.kernel().program.shared_variables();
  if (number == 0 || number >= variables.size()) return nullptr;
  shared_.resize(variables.size());
  Region& region = *(shared_[number] = std::make_unique<Region>());
  region.kind = Region::shared;
  region.id = number;
  region.name = variables[number].name;
  region.base = window::base_of(number);
  region.size = number == Program::kDynamicShared ? launch_.shape().dynamic_shared_bytes : variables[number].bytes;
  region.prepare();
  in_use_.push_back(&region);
  return &region;
}

}  // namespace cudalab::machine
