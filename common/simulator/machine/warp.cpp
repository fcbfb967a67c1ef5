#include "simulator/machine/warp.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/launch.hpp"

namespace cudalab::machine {
namespace {

constexpr std::uint32_t kDeepestCall = 1024;

/// A thread has as much stack as a GPU can give it.
bool overflows_stack(const Frame& caller, const Function& callee) {
  std::uint64_t bytes = callee.local_bytes + callee.parameter_bytes;
  for (const Frame* frame = &caller; frame != nullptr; frame = frame->caller)
    bytes += frame->locals.size + frame->parameters.size;
  return caller.depth == kDeepestCall || bytes > window::kMostRegionBytes;
}

/// A path's place, seen from one of the frames that it is inside.
struct Place {
  const Frame* frame;
  const Instruction* instruction;

  void lift() { *this = {frame->caller, frame->call}; }
};

bool is_earlier(const Path& a, const Path& b) {
  Place first{a.frame, a.next};
  Place second{b.frame, b.next};
  while (first.frame != second.frame) (first.frame->depth > second.frame->depth ? first : second).lift();
  if (first.instruction != second.instruction) return first.instruction < second.instruction;
  return a.frame->depth < b.frame->depth;
}

void pass(Warp& warp, LaneMask lanes, const Frame& from, std::span<const Extent> sources, const Frame& to,
          std::span<const Extent> targets) {
  for (std::size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
    const std::size_t size = std::min(sources[i].size, targets[i].size);
    for (const unsigned lane : EachLane{lanes}) {
      const std::byte* source = from.parameter(lane, sources[i]);
      std::byte* target = to.parameter(lane, targets[i]);
      std::memcpy(target, source, size);
      if (warp.watched()) warp.launch().tell_of_values(&Observer::on_private_copy, warp, source, target, size);
    }
  }
}

}  // namespace

Warp::Warp(Launch& launch, Block& block, unsigned index)
    : launch_(launch), block_(block), steps_(&launch.steps), deadline_(&launch.deadline), index_(index) {
  const Dim3 shape = launch.shape().block;
  for (unsigned lane = 0; lane < kWarpSize && thread(lane) < shape.volume(); ++lane) {
    const Dim3 at = shape.at(thread(lane));
    coordinates_[0][lane] = at.x;
    coordinates_[1][lane] = at.y;
    coordinates_[2][lane] = at.z;
    existing_ |= kLaneBit[lane];
  }
}

void Warp::start() {
  const Function& entry = launch_.kernel().entry;
  polls_ = 0;
  watched_ = false;
  own_steps_ = 0;
  traced_after_ = launch_.step_observer != nullptr ? launch_.step_observer->traces_after(block_) : kNeverTraced;
  traced_ = traced_after_ == 0;
  if (traced_) traced_after_ = kNeverTraced;
  paths_[0] = {live_, Path::ready, 0, &launch_.frames.acquire(entry, nullptr, 0, live_), entry.code.data()};
  path_count_ = 1;
  counts_rounds_ = launch_.loop_observer != nullptr;
  announce_frame(*paths_[0].frame);
}

void Warp::announce_frame(const Frame& frame) {
  if (watched_ || frame.locals.size > 0 || !frame.function->unset_registers.empty()) {
    launch_.tell_of_values(&Observer::on_frame, *this, frame);
  }
}

Turn Warp::run(bool timed_out) {
  // A stalled path goes on before any other, since its scratch registers are still in use.
  if (stalled()) {
    if (--stall_ > 0) return Turn::stalled;
    resumes_ = true;
    enter(*path_->frame);
  } else {
    for (Path& path : paths()) {
      if (path.state == Path::yielded) path.state = Path::ready;
      if (path.state != Path::blocked) continue;
      enter(*path.frame);
      const Condition& awaited = *path.condition;
      if ((timed_out && awaited.times_out) || awaited.holds(*this, path.next[-1], path.lanes)) path.state = Path::ready;
    }
  }
  const bool seeded = launch_.schedule() != nullptr;
  steps_origin_ = *steps_ - own_steps_;
  is_running_ = true;
  while (resumes_ || choose_path()) {
    watched_ || traced_ || seeded ? execute<true>() : execute<false>();
    if (stalled()) break;
    if (in_collective_ != 0) settle_collectives();
  }
  own_steps_ = steps();
  is_running_ = false;
  return stalled() ? Turn::stalled : unfinished_turn();
}

Turn Warp::unfinished_turn() const {
  Turn turn = Turn::finished;
  for (const Path& path : paths()) {
    if (path.state == Path::yielded) return Turn::yielded;
    if (path.state == Path::blocked) turn = Turn::blocked;
  }
  return turn;
}

/// A seeded schedule may stall the warp on either side of a switch point.
bool Warp::stalls_before(const Instruction& instruction) {
  const bool follows_one = std::exchange(after_switch_point_, instruction.is_switch_point);
  if (std::exchange(resumes_, false) || !(follows_one || instruction.is_switch_point)) return false;
  stall_ = launch_.schedule()->stall();
  return stalled();
}

template <bool Careful>
void Warp::execute() {
  // Whatever changes these also clears stop_.
  const LaneMask active = path_->lanes;
  std::uint64_t* const executed = launch_.executed.data() + frame_->first_site;
  std::uint64_t& steps = *steps_;
  next_ = path_->next;
  do {
    if (Careful && launch_.schedule() != nullptr && stalls_before(*next_)) break;
    const Instruction& instruction = *next_++;
    ++executed[instruction.pc];
    ++steps;
    if (Careful && watched_) launch_.tell_of_values(&Observer::on_instruction, *this, instruction, active);
    if (Careful && traced_ && !launch_.step_observer->on_step(*this, instruction, active)) {
      traced_ = false;
      stop_ = nullptr;
    }
    LaneMask lanes = active;
    if (instruction.guard != kNoSlot) {
      lanes = passing_guard(instruction, active);
      if (lanes == 0) continue;
    }
    instruction.run(*this, instruction, lanes);
  } while (next_ < stop_);
  path_->next = next_;
}

/// Drops empty paths, and joins those that have met.
void Warp::tidy_paths() {
  for (std::size_t i = path_count_; i-- > 0;) {
    Path& path = paths_[i];
    for (std::size_t j = 0; j < i && path.state == Path::ready; ++j) {
      Path& other = paths_[j];
      if (other.state == Path::ready && other.next == path.next && other.frame == path.frame) {
        other.lanes |= std::exchange(path.lanes, 0);
      }
    }
    if (path.lanes == 0) path = paths_[--path_count_];
  }
}

bool Warp::choose_path() {
  if (path_count_ == 1) {
    path_ = paths_.data();
    path_count_ = path_->lanes != 0;
    if (path_count_ == 0 || path_->state != Path::ready) return false;
    enter(*path_->frame);
    stop_ = code_ + frame_->function->code.size();
    return true;
  }
  tidy_paths();
  path_ = nullptr;
  for (Path& path : paths()) {
    if (path.state == Path::ready && (path_ == nullptr || is_earlier(path, *path_))) path_ = &path;
  }
  if (path_ == nullptr) return false;
  enter(*path_->frame);
  stop_ = code_ + frame_->function->code.size();
  for (const Path& other : paths()) {
    if (&other == path_ || other.state != Path::ready) continue;
    Place place{other.frame, other.next};
    while (place.frame->depth > frame_->depth) place.lift();
    if (place.frame == frame_) stop_ = std::min(stop_, place.instruction);
  }
  return true;
}

void Warp::enter(Frame& frame) {
  frame_ = &frame;
  code_ = frame.function->code.data();
  bases_ = {reinterpret_cast<std::uintptr_t>(frame.registers.data()),
            reinterpret_cast<std::uintptr_t>(frame.function->constants.data()) - kConstantSlot};
}

/// Moves lanes from the running path to a new one, and ends the turn.
Path& Warp::detach(LaneMask lanes) {
  path_->lanes &= ~lanes;
  stop_ = nullptr;
  return paths_[path_count_++] = {lanes, Path::ready, 0, frame_, next_};
}

void Warp::diverge(const Instruction& instruction, LaneMask lanes, std::uint32_t target) {
  launch_.tell(&Observer::on_divergence, *this, site(instruction), path_->lanes & ~lanes, lanes,
               frame_->first_site + target);
  Path& taken = detach(lanes);
  taken.next = code_ + target;
  if (target <= instruction.pc) repeat(taken, instruction, target);
}

void Warp::repeat(Path& path, const Instruction& instruction, std::uint32_t head) {
  if (counts_rounds_) launch_.loop_observer->on_repeat(*this, frame_->first_site + head, path.lanes);
  if (!must_pause()) return;
  if (*steps_ > *deadline_) halt(Halt::budget, instruction, path.lanes);
  stop_ = nullptr;
  if (steps() > traced_after_) traced_ = true, traced_after_ = kNeverTraced;
  if (polls_ < kPollsBeforeYield) return;
  polls_ = 0;
  path.state = Path::yielded;
}

void Warp::call(const Instruction& instruction, LaneMask lanes, const Function& callee) {
  if (overflows_stack(*frame_, callee)) halt(Halt::stack_overflow, instruction, lanes);
  if (*steps_ > *deadline_) halt(Halt::budget, instruction, lanes);
  Frame& inner = launch_.frames.acquire(callee, frame_, launch_.enter(site(instruction), callee), lanes);
  inner.call = &instruction;
  announce_frame(inner);
  pass(*this, lanes, *frame_, frame_->function->calls[instruction.immediate].arguments, inner, callee.parameters);
  Path& path = detach(lanes);
  path.frame = &inner;
  path.next = callee.code.data();
}

void Warp::leave(LaneMask lanes) {
  Frame* outer = frame_->caller;
  if (outer == nullptr) return exit(lanes);
  pass(*this, lanes, *frame_, frame_->function->results, *outer,
       outer->function->calls[frame_->call->immediate].results);
  Path& path = detach(lanes);
  path.frame = outer;
  path.next = frame_->call + 1;
  frame_->lanes &= ~lanes;
  if (frame_->lanes == 0) launch_.frames.release(*frame_);
}

void Warp::exit(LaneMask lanes) {
  path_->lanes &= ~lanes;
  live_ &= ~lanes;
  stop_ = nullptr;
  for (Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    frame->lanes &= ~lanes;
    if (frame->lanes == 0) launch_.frames.release(*frame);
  }
}

void Warp::wait_at_barrier(LaneMask lanes, unsigned barrier) {
  stop_ = nullptr;
  Path& path = lanes == path_->lanes ? *path_ : detach(lanes);
  path.state = Path::at_barrier;
  path.barrier = static_cast<std::uint8_t>(barrier);
}

void Warp::wait_until(const Condition& condition, const Instruction& instruction, LaneMask lanes) {
  if (condition.holds(*this, instruction, lanes)) return;
  Path& path = detach(lanes);
  path.state = Path::blocked;
  path.condition = &condition;
}

std::string Warp::describe_wait(const Path& path) {
  enter(*path.frame);
  return path.condition->describe(*this, path.next[-1], path.lanes);
}

void Warp::converge(const Instruction& instruction, LaneMask lanes) {
  if (lanes == kAllLanes) return;
  // A path that waits here has yet to run the instruction, so the condition is given the one before.
  static constexpr Condition kNoneBehind{
      [](Warp& warp, const Instruction& before, LaneMask) {
        const Path here{0, Path::ready, 0, &warp.frame(), &before + 1};
        return std::ranges::none_of(warp.paths(), [&](const Path& other) {
          return (other.state == Path::yielded || other.state == Path::blocked) && is_earlier(other, here);
        });
      },
      [](Warp&, const Instruction&, LaneMask) { return std::string("the warp's other threads"); }, false};
  const auto waiting = std::ranges::find_if(paths(), [&](const Path& other) {
    return other.state == Path::blocked && other.condition == &kNoneBehind && other.next == &instruction &&
           other.frame == frame_;
  });
  const bool joins = waiting != paths().end();
  if (!joins && (instruction.pc == 0 || kNoneBehind.holds(*this, (&instruction)[-1], lanes)))
    halt(Halt::divergent_warp, instruction, lanes, std::to_string(count_lanes(lanes)));
  if (joins) waiting->state = Path::ready;
  Path& path = detach(lanes);
  path = {lanes, joins ? Path::ready : Path::blocked, 0, frame_, &instruction, &kNoneBehind};
}

void Warp::resume(Path& path) {
  path.state = Path::ready;
  const Instruction& instruction = path.next[-1];
  if (instruction.inner == nullptr) return;
  enter(*path.frame);
  instruction.inner(*this, instruction, path.lanes);
}

void Warp::halt(Halt::Cause cause, const Instruction& instruction, LaneMask lanes, std::string detail) const {
  throw Halt{cause, site(instruction), block_.number(), thread(first_lane(lanes)), std::move(detail)};
}

}  // namespace cudalab::machine
