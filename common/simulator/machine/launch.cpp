#include "simulator/machine/launch.hpp"

#include <algorithm>
#include <utility>

namespace cudalab::machine {
namespace {

constexpr std::uint64_t kStepsAfterFault = 2'000'000;
constexpr std::uint64_t kIdleStepsInDeadlock = 20'000'000;

}  // namespace

Launch::Launch(Kernel& kernel, Memory& memory, const LaunchShape& shape, std::span<const std::byte> parameters,
               const LaunchLimits& limits)
    : executed(kernel.sites.count()),
      free_heap_bytes(limits.free_heap_bytes),
      kernel_(kernel),
      memory_(memory),
      shape_(shape),
      limits_(limits) {
  limits_.resident_blocks = std::max(limits.resident_blocks, 1U);
  if (limits.schedule != 0) schedule_ = std::make_unique<Schedule>(limits.schedule, limits_.resident_blocks);
  parameters_.kind = Region::parameter;
  parameters_.base = window::base_of(window::kKernelParameters);
  parameters_.size = kernel.entry.kernel_parameter_bytes;
  std::copy_n(parameters.begin(), std::min<std::size_t>(parameters.size(), parameters_.size), parameters_.prepare());
}

void Launch::run() {
  try {
    run_blocks();
  } catch (Halt& halt) {
    halt_ = std::move(halt);
  }
}

Block& Launch::start_block(std::uint64_t started, std::vector<Block*>& vacant) {
  if (vacant.empty()) vacant.push_back(blocks_.emplace_back(std::make_unique<Block>(*this, blocks_.size())).get());
  Block& block = *vacant.back();
  vacant.pop_back();
  block.start(schedule_ ? schedule_->next_block(started, shape_.grid.volume()) : started);
  last_change = steps;
  return block;
}

void Launch::run_blocks() {
  std::vector<Block*> resident;
  std::vector<Block*> vacant;
  const std::uint64_t count = shape_.grid.volume();
  const std::size_t fewest = schedule_ ? schedule_->wave_size() : 1;
  bool one_waits = false;
  for (std::uint64_t started = 0; started < count || !resident.empty();) {
    const std::size_t wanted = std::clamp<std::size_t>(resident.size() + one_waits, fewest, limits_.resident_blocks);
    while (started < count && resident.size() < wanted) resident.push_back(&start_block(started++, vacant));
    if (steps - last_change > kIdleStepsInDeadlock) report_livelock(*resident.front());
    if (steps > limits_.steps) throw Halt{Halt::budget, 0, resident.back()->number(), 0, {}};
    if (schedule_) schedule_->shuffle(resident);
    one_waits = false;
    std::erase_if(resident, [&](Block* block) {
      const Turn turn = block->run();
      one_waits |= turn == Turn::yielded;
      if (turn != Turn::finished) return false;
      vacant.push_back(block);
      last_change = steps;
      return true;
    });
  }
}

void Launch::report_livelock(const Block& block) const {
  for (const Warp& warp : block.warps()) {
    for (const Path& path : warp.paths()) {
      if (path.state != Path::yielded && !(path.state == Path::ready && warp.stalled())) continue;
      throw Halt{Halt::deadlock,
                 path.frame->first_site + path.next->pc,
                 block.number(),
                 warp.thread(first_lane(path.lanes)),
                 {}};
    }
  }
  throw Halt{Halt::deadlock, kNoSite, block.number(), 0, {}};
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
