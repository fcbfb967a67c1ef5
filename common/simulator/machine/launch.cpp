#include "simulator/machine/launch.hpp"

#include <algorithm>
#include <utility>

namespace cudalab::machine {
namespace {

constexpr std::uint64_t kStepsAfterFault = 2'000'000;
constexpr std::uint64_t kIdleStepsInDeadlock = 20'000'000;
/// In each, every wait for an mbarrier times out.
constexpr std::uint64_t kIdleRoundsInDeadlock = 20'000;
constexpr std::uint64_t kIdleStepsBeforeLateBlock = kIdleStepsInDeadlock / 10;

/// In clusters.
unsigned most_resident(const LaunchShape& shape, const LaunchLimits& limits) {
  return std::max<unsigned>(limits.resident_blocks / shape.cluster.volume(), 1);
}

}  // namespace

Launch::Launch(Kernel& kernel, Memory& memory, const LaunchShape& shape, std::span<const std::byte> parameters,
               const LaunchLimits& limits)
    : executed(kernel.sites.count()),
      free_heap_bytes(limits.free_heap_bytes),
      kernel_(kernel),
      memory_(memory),
      shape_(shape),
      limits_(limits) {
  if (limits.schedule != 0) schedule_ = std::make_unique<Schedule>(limits.schedule, most_resident(shape, limits));
  parameters_.kind = Region::parameter;
  parameters_.base = window::base_of(window::kKernelParameters);
  parameters_.size = kernel.entry.kernel_parameter_bytes;
  std::copy_n(parameters.begin(), std::min<std::size_t>(parameters.size(), parameters_.size), parameters_.prepare());
}

void Launch::attach(Observer& observer, bool with_accesses) {
  observers_.push_back(&observer);
  for (const bool shared : {false, true}) {
    for (const bool writes : {false, true}) {
      if (with_accesses && observer.wants_accesses(shared, writes))
        access_observers_[shared][writes].push_back(&observer);
    }
  }
}

void Launch::run() {
  try {
    run_blocks();
  } catch (Halt& halt) {
    halt_ = std::move(halt);
  }
}

Cluster& Launch::start_cluster(std::uint64_t started, std::vector<Cluster*>& vacant) {
  if (vacant.empty())
    vacant.push_back(clusters_.emplace_back(std::make_unique<Cluster>(*this, clusters_.size())).get());
  Cluster& cluster = *vacant.back();
  vacant.pop_back();
  cluster.start(schedule_ ? schedule_->next_block(started, shape_.grid.volume() / shape_.cluster.volume()) : started);
  last_change = steps;
  return cluster;
}

void Launch::run_blocks() {
  std::vector<Cluster*> resident;
  std::vector<Cluster*> vacant;
  const std::uint64_t count = shape_.grid.volume() / shape_.cluster.volume();
  const std::size_t most = most_resident(shape_, limits_);
  const std::size_t fewest = shape_.cooperative ? most : schedule_ ? schedule_->wave_size() : 1;
  // One block starts only when the others cannot go on, which shows whether they wait for it where they must.
  const bool one_is_late = shape_.cooperative && schedule_ && count > schedule_->wave_size();
  bool one_waits = false;
  std::uint64_t idle_rounds = 0;
  for (std::uint64_t started = 0; started < count || !resident.empty();) {
    const std::size_t wanted = std::clamp<std::size_t>(resident.size() + one_waits, fewest, most);
    const bool others_go_on = !resident.empty() && idle_rounds == 0 && steps - last_change < kIdleStepsBeforeLateBlock;
    // A waiting loop that keeps writing must not use up the budget.
    const bool holds_last = one_is_late && (started == 0 || others_go_on) && steps < limits_.steps / 4;
    while (started + holds_last < count && resident.size() < wanted)
      resident.push_back(&start_cluster(started++, vacant));
    if (steps - last_change > kIdleStepsInDeadlock || idle_rounds > kIdleRoundsInDeadlock) report_livelock(resident);
    if (steps > limits_.steps) throw Halt{Halt::budget, 0, resident.back()->blocks()[0]->number(), 0, {}};
    if (schedule_) schedule_->shuffle(resident);
    const std::uint64_t change_before = last_change;
    Turn busiest = Turn::finished;
    std::erase_if(resident, [&](Cluster* cluster) {
      const Turn turn = cluster->run(idle_rounds > 0);
      busiest = std::max(busiest, turn);
      if (turn != Turn::finished) return false;
      vacant.push_back(cluster);
      last_change = steps;
      return true;
    });
    one_waits = busiest == Turn::yielded;
    idle_rounds = last_change != change_before ? 0 : idle_rounds + (busiest == Turn::blocked);
  }
}

void Launch::report_livelock(std::span<Cluster* const> resident) const {
  std::optional<Halt> best;
  std::vector<Halt> waits;
  for (const std::unique_ptr<Block>& block : resident.front()->blocks()) {
    for (Warp& warp : block->warps()) {
      for (const Path& path : warp.paths()) {
        if (path.state == Path::at_barrier || path.state == Path::at_collective) continue;
        Halt halt{Halt::deadlock,
                  path.frame->first_site + path.next->pc,
                  block->number(),
                  warp.thread(first_lane(path.lanes)),
                  {}};
        if (path.state == Path::blocked) {
          halt = {Halt::endless_wait, path.waiting_site(), halt.block, halt.thread, warp.describe_wait(path)};
          waits.push_back(halt);
        } else if (path.state != Path::yielded && !(path.state == Path::ready && warp.stalled())) {
          continue;
        }
        // The wait with most to say is for bytes, and the others follow from it.
        if (!best || halt.detail.size() > best->detail.size()) best = std::move(halt);
      }
    }
  }
  if (best) best->waits = std::move(waits);
  throw best.value_or(Halt{Halt::deadlock, kNoSite, resident.front()->blocks()[0]->number(), 0, {}});
}

Site Launch::enter(Site call, const Function& callee) {
  const Site first = kernel_.sites.enter(call, callee);
  executed.resize(kernel_.sites.count());
  return first;
}

void Launch::set_deadline(std::uint64_t steps_of_block) {
  const std::uint64_t left = limits_.block_steps - std::min(steps_of_block, limits_.block_steps);
  deadline = std::min(limits_.steps, steps + std::min(left, UINT64_MAX - steps));
}

void Launch::wind_down() {
  limits_.steps = std::min(limits_.steps, steps + kStepsAfterFault);
  deadline = std::min(deadline, limits_.steps);
}

}  // namespace cudalab::machine
