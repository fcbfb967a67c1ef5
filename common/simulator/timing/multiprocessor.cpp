// Four schedulers, each of which issues at most one instruction in a cycle, from a warp whose inputs are ready.

#include "simulator/timing/multiprocessor.hpp"

#include <limits>

namespace cudalab::timing {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr std::size_t kSchedulers = 4;
/// How far the L1 cache may fall behind before it takes no more requests.
constexpr double kQueuedCycles = 64;

/// As std::ceil, which is a call on processors without SSE 4.
double next_cycle(double time) {
  const auto whole = static_cast<double>(static_cast<std::int64_t>(time));
  return whole < time ? whole + 1 : whole;
}

/// When something is ready, and what a warp that waits for it is waiting for.
struct Event {
  double time = 0;
  machine::Site site = 0;
  Stall stall = Stall::wait;

  void include(const Event& other) {
    if (other.time > time) *this = other;
  }
};

/// When a warp's asynchronous operations of one kind are done.
struct Groups {
  Event all;
  std::vector<Event> committed;
};

struct ResidentBlock;

struct ResidentWarp {
  Event ready{kNever};  ///< for `next`
  const Op* next = nullptr;
  const Op* end = nullptr;
  const WarpTrace* trace = nullptr;
  ResidentBlock* block = nullptr;
  const Visit* visit = nullptr;
  std::size_t visits_done = 0;
  std::size_t first_request = 0;
  std::size_t requests_done = 0;
  double last_issue = 0;
  double stores_done = 0;
  double shared_done = 0;
  std::size_t scheduler = 0;
  std::vector<Event> registers{};
  std::array<Groups, 3> groups{};

  Groups& groups_of(machine::Route route) {
    return groups[static_cast<std::size_t>(route) - static_cast<std::size_t>(machine::Route::async_copy)];
  }
  Request request_of(const Op& op) const {
    return op.request == kNoRequest ? Request{} : trace->requests[first_request + op.request];
  }
};

struct Phase {
  std::size_t missing = 0;  ///< arrivals
  Event end;
  std::vector<ResidentWarp*> waiting;
};

struct ResidentBlock {
  std::vector<ResidentWarp> warps;
  std::vector<ResidentWarp*> at_barrier;
  std::map<std::uint32_t, Phase> phases;
  std::size_t live = 0;
  double start = 0;
  double end = 0;
};

struct Scheduler {
  std::vector<ResidentWarp*> warps;  ///< the oldest first
  double next_look = kNever;
  std::array<Queue, static_cast<std::size_t>(Unit::special) + 1> pipes{};

  Queue& pipe(Unit unit) {
    if (unit == Unit::add)
      unit = pipe(Unit::integer).free_at <= pipe(Unit::multiply).free_at ? Unit::integer : Unit::multiply;
    return pipes[static_cast<std::size_t>(unit == Unit::wide_multiply ? Unit::multiply : unit)];
  }
};

class Multiprocessor {
 public:
  Multiprocessor(const Card& card, const Allotment& allotment, KernelCode& code, const std::deque<BlockTrace>& blocks,
                 std::size_t resident, std::size_t sites)
      : card_(card.timing),
        block_interval_(card_.block_interval * card.multiprocessors * allotment.l2_crowding),
        code_(code),
        blocks_(blocks),
        memory_(card_, allotment),
        resident_(std::min(resident, blocks.size())) {
    result_.stalls.resize(sites);
  }

  Replay run() && {
    for (ResidentBlock& block : resident_) start_block(block, 0);
    while (true) {
      const double now = std::min(std::min(schedulers_[0].next_look, schedulers_[1].next_look),
                                  std::min(schedulers_[2].next_look, schedulers_[3].next_look));
      if (now == kNever && !end_prologue() && !break_deadlock()) break;
      for (Scheduler& scheduler : schedulers_) {
        if (scheduler.next_look == now && now != kNever) look(scheduler, now);
      }
    }
    return finish();
  }

 private:
  void start_block(ResidentBlock& block, double now) {
    if (result_.block_starts.size() == blocks_.size()) return;
    const BlockTrace& trace = blocks_[result_.block_starts.size()];
    block.start = block.end = result_.block_starts.emplace_back(dispatcher_.serve(now, block_interval_));
    block.warps.resize(block.live = trace.warps.size());
    block.phases.clear();
    for (const WarpTrace& warp : trace.warps) {
      for (const Request& request : warp.requests) {
        if (request.arrives_in != 0) ++block.phases[request.arrives_in].missing;
      }
    }
    for (std::size_t index = 0; index < block.live; ++index) {
      ResidentWarp& warp = block.warps[index];
      if (warp.block == nullptr) warp.scheduler = warps_placed_++ % kSchedulers;
      warp = {.trace = &trace.warps[index],
              .block = &block,
              .scheduler = warp.scheduler,
              .registers = std::move(warp.registers)};
      warp.last_issue = block.start + static_cast<double>(index) * card_.warp_interval;
      schedulers_[warp.scheduler].warps.push_back(&warp);
      advance(warp, {warp.last_issue});
    }
  }

  /// False at the end of the trace.
  bool enter_next_section(ResidentWarp& warp) {
    const std::span visits = std::span(warp.trace->visits).subspan(warp.visits_done);
    if (visits.empty()) return false;
    Section& section = *visits[0].section;
    const bool unrolled = section.unrolls && visits.size() >= kUnrolling &&
                          std::ranges::count(visits.first(kUnrolling), &section, &Visit::section) == kUnrolling;
    const std::vector<Op>& ops = code_.schedule(section, unrolled);
    const std::size_t rounds = unrolled ? kUnrolling : 1;
    warp.visit = visits.data();
    warp.next = ops.data();
    warp.end = ops.data() + ops.size();
    warp.visits_done += rounds;
    warp.first_request = std::exchange(warp.requests_done, warp.requests_done + rounds * section.requests);
    if (warp.registers.size() < code_.registers()) warp.registers.resize(code_.registers());
    return true;
  }

  /// Finds the warp's next instruction, and when it can be issued.
  void advance(ResidentWarp& warp, const Event& earliest) {
    for (; warp.next != warp.end || enter_next_section(warp); ++warp.next) {
      const Op& op = *warp.next;
      Event ready;
      for (unsigned i = 0; i < op.inputs; ++i) ready.include(warp.registers[op.in[i]]);
      if (op.unit == Unit::none) {
        for (unsigned i = 0; i < op.outputs; ++i) warp.registers[op.out[i]] = ready;
        continue;
      }
      if (op.unit >= Unit::branch && op.unit <= Unit::exit && op.inputs > 0)
        ready.time += card_.branch_latency - card_.alu_latency;
      ready.include(earliest);
      warp.ready = ready;
      Scheduler& scheduler = schedulers_[warp.scheduler];
      scheduler.next_look = std::min(scheduler.next_look, next_cycle(ready.time));
      return;
    }
    retire(warp, earliest.time);
  }

  void retire(ResidentWarp& warp, double now) {
    std::erase(schedulers_[warp.scheduler].warps, &warp);
    ResidentBlock& block = *warp.block;
    block.end = std::max({block.end, now, warp.stores_done});
    if (--block.live > 0) return release_barrier(block, now);
    result_.cycles = std::max(result_.cycles, block.end);
    result_.longest_block = std::max(result_.longest_block, block.end - block.start);
    start_block(block, block.end + card_.block_latency);
  }

  void release_barrier(ResidentBlock& block, double now) {
    if (block.at_barrier.size() < block.live) return;
    const double time = std::max(now, barriers_.free_at) + card_.barrier_latency;
    for (ResidentWarp* warp : std::exchange(block.at_barrier, {}))
      advance(*warp, {time, warp->ready.site, Stall::barrier});
  }

  void end_phase(Phase& phase) {
    phase.missing = 0;
    for (ResidentWarp* warp : std::exchange(phase.waiting, {})) {
      Event woken{warp->last_issue, warp->ready.site, Stall::barrier};
      woken.include(phase.end);
      woken.time += card_.shared_latency;
      advance(*warp, woken);
    }
  }

  void arrive(ResidentWarp& warp, const Request& request, const Event& event) {
    if (request.arrives_in == 0) return;
    Phase& phase = warp.block->phases[request.arrives_in];
    phase.end.include(event);
    if (phase.missing == 0) return;
    if (--phase.missing == 0) end_phase(phase);
  }

  void wait_for_previous_kernel(ResidentWarp& warp, double now, machine::Site site) {
    if (has_ended_prologue_) return advance(warp, {now + 1, site});
    result_.prologue = std::max(result_.prologue, now + 1);
    for (const Event& value : warp.registers) result_.prologue = std::max(result_.prologue, value.time);
    warp.ready = {kNever, site};
    in_prologue_.push_back(&warp);
  }

  bool end_prologue() {
    if (in_prologue_.empty()) return false;
    has_ended_prologue_ = true;
    for (ResidentWarp* warp : std::exchange(in_prologue_, {}))
      advance(*warp, {result_.prologue, warp->ready.site, Stall::long_scoreboard});
    return true;
  }

  /// The paths of a warp are replayed in a row, so its wait can come before its own arrival.
  bool break_deadlock() {
    for (ResidentBlock& block : resident_) {
      for (auto& [number, phase] : block.phases) {
        if (!phase.waiting.empty()) return end_phase(phase), true;
      }
    }
    return false;
  }

  void signal(ResidentWarp& warp, const Op& op, double now, machine::Site site) {
    const Request request = warp.request_of(op);
    Event next{now + 1, site, Stall::barrier};
    Event arrival{now + card_.barrier_latency, site, Stall::barrier};
    if (is_async(op.route)) {
      Groups& groups = warp.groups_of(op.route);
      if (op.commits) groups.committed.push_back(groups.all);
      if (op.waits && groups.committed.size() > op.amount) next.include(groups.committed.end()[-1 - op.amount]);
      arrival.include(op.waits ? next : groups.all);
    }
    arrive(warp, request, arrival);
    // The warps of a group run in step, so they lose no time when they meet.
    if (request.waits_for == 0 || op.route == machine::Route::warpgroup) return advance(warp, next);
    Phase& phase = warp.block->phases[request.waits_for];
    warp.ready = {kNever, site};
    phase.waiting.push_back(&warp);
    if (phase.missing == 0) end_phase(phase);
  }

  Event multiply(Queue& pipe, const Op& op, double now) {
    result_.tensor_operations += 2.0 * op.multiply_adds;
    if (op.route != machine::Route::warpgroup) {
      return {pipe.serve(now, op.products * card_.mma_interval) + card_.mma_latency +
                  (op.products - 1) * card_.mma_interval,
              0, Stall::math_pipe_throttle};
    }
    pipe.serve(memory_.l1.serve(now, op.amount * card_.wavefront_interval), op.products * card_.wgmma_interval);
    return {pipe.free_at + card_.wgmma_latency, 0, Stall::math_pipe_throttle};
  }

  double unit_free_at(Scheduler& scheduler, const Op& op) const {
    if (op.route >= machine::Route::bulk_copy) return 0;
    if (op.unit <= Unit::special) return scheduler.pipe(op.unit).free_at;
    if (op.unit < Unit::shuffle || op.unit > Unit::atomic) return 0;
    return (op.space == ptx::Space::constant ? memory_.constant : memory_.l1).free_at - kQueuedCycles;
  }

  void look(Scheduler& scheduler, double now) {
    double soonest = kNever;
    for (ResidentWarp* warp : scheduler.warps) {
      double time = warp->ready.time;
      if (time <= now) time = unit_free_at(scheduler, *warp->next);
      if (time <= now) {
        issue(scheduler, *warp, now);
        scheduler.next_look = now + 1;
        return;
      }
      soonest = std::min(soonest, time);
    }
    scheduler.next_look = soonest == kNever ? kNever : next_cycle(soonest);
  }

  void count_stalls(ResidentWarp& warp, machine::Site site, double now, double unit_free) {
    const auto add = [&](machine::Site at, Stall stall, double cycles) {
      result_.stalls[at][static_cast<std::size_t>(stall)] += cycles;
    };
    const double idle_from = std::min(now, std::exchange(warp.last_issue, now) + 1);
    const double ready = std::clamp(warp.ready.time, idle_from, now);
    const Stall throttle = warp.next->unit <= Unit::special ? Stall::math_pipe_throttle : Stall::mio_throttle;
    add(warp.ready.site, warp.ready.stall, ready - idle_from);
    add(site, unit_free > ready && unit_free > now - 1 ? throttle : Stall::not_selected, now - ready);
    add(site, Stall::selected, 1);
  }

  Event compute(Scheduler& scheduler, const Op& op, double now) {
    Queue& pipe = scheduler.pipe(op.unit);
    switch (op.unit) {
      case Unit::fp32:
        return {pipe.serve(now, card_.fp32_interval) + card_.alu_latency};
      case Unit::fp64:
        return {pipe.serve(now, card_.fp64_interval) + std::max(card_.fp64_latency, card_.fp64_interval)};
      case Unit::multiply:
        return {pipe.serve(now, card_.multiply_interval) + card_.alu_latency};
      case Unit::wide_multiply:
        return {pipe.serve(now, card_.wide_multiply_interval) + 2 * card_.alu_latency};
      case Unit::tensor:
        return multiply(pipe, op, now);
      case Unit::special:
        return {pipe.serve(now, card_.special_interval) + card_.special_latency, 0, Stall::short_scoreboard};
      default:
        return {pipe.serve(now, card_.integer_interval) + card_.alu_latency};
    }
  }

  Event access(ResidentWarp& warp, const Op& op, double now) {
    const Request request = warp.request_of(op);
    const bool global = request.space == ptx::Space::global;
    const auto lines =
        global ? std::span(warp.trace->lines).subspan(request.first, request.lines) : std::span<LineUse>();
    const double time = memory_.access(now, op, request, lines);
    if (op.unit != Unit::load)
      warp.stores_done =
          std::max(warp.stores_done, op.unit == Unit::store || !global ? time : time - card_.atomic_latency);
    return {time, 0, global || op.space == ptx::Space::local ? Stall::long_scoreboard : Stall::short_scoreboard};
  }

  /// Whether the warp leaves the section for another than the one that follows it.
  static bool jumps(const ResidentWarp& warp) {
    return warp.visits_done < warp.trace->visits.size() &&
           warp.trace->visits[warp.visits_done].section->first_pc != warp.visit->section->end_pc;
  }

  void issue(Scheduler& scheduler, ResidentWarp& warp, double now) {
    const Op& op = *warp.next;
    const machine::Site site = warp.visit->first_site + op.pc;
    count_stalls(warp, site, now, unit_free_at(scheduler, op));
    ++issued_;
    ++warp.next;
    if (op.unit == Unit::signal) return signal(warp, op, now, site);
    if (op.unit == Unit::grid_wait) return wait_for_previous_kernel(warp, now, site);
    Event result{now + card_.constant_latency, site, Stall::short_scoreboard};
    Event next{now + 1, site};
    if (op.unit <= Unit::special) {
      result = compute(scheduler, op, now);
      (op.unit == Unit::fp64 ? result_.fp64_operations : result_.fp32_operations) += op.flops * warp.visit->lanes;
    } else if (op.is_access()) {
      result = access(warp, op, now);
      if (op.has(Op::retries) && result.stall == Stall::short_scoreboard) next = {result.time, site, result.stall};
    } else if (op.unit == Unit::shuffle) {
      result.time = memory_.shuffle(now);
    } else if (op.unit == Unit::fence) {
      next = {std::max(now, warp.stores_done) + card_.fence_latency, site, Stall::membar};
    } else if (op.unit >= Unit::branch) {
      const bool taken = op.has(Op::skips_slow_path) || (op.unit == Unit::branch && jumps(warp));
      next = {now + (taken ? card_.branch_latency : card_.alu_latency), site, Stall::branch_resolving};
    } else if (op.unit == Unit::barrier) {
      // It waits for the warp's accesses to shared memory, which are served in order.
      barriers_.serve(std::max(now, warp.shared_done), card_.barrier_interval);
      warp.ready = {kNever, site};
      warp.block->at_barrier.push_back(&warp);
      return release_barrier(*warp.block, now);
    }
    result.site = site;
    if (is_async(op.route)) {
      warp.groups_of(op.route).all.include(result);
      arrive(warp, warp.request_of(op), result);
    } else if (op.is_access()) {
      warp.shared_done = memory_.l1.free_at;
    }
    for (unsigned i = 0; i < op.outputs; ++i) warp.registers[op.out[i]] = result;
    advance(warp, next);
  }

  Replay finish() {
    const auto busy = [&](Unit unit) {
      double sum = 0;
      for (Scheduler& scheduler : schedulers_) sum += scheduler.pipe(unit).busy;
      return sum / kSchedulers;
    };
    result_.cycles = std::max(result_.cycles, memory_.dram.free_at);
    result_.busy = {
        {"issue", issued_ / kSchedulers},    {"fp32", busy(Unit::fp32)},
        {"fp64", busy(Unit::fp64)},          {"integer", std::max(busy(Unit::integer), busy(Unit::multiply))},
        {"special", busy(Unit::special)},    {"l1", memory_.l1.busy},
        {"constant", memory_.constant.busy}, {"l2", std::max(memory_.port.busy, memory_.l2.busy)}};
    if (result_.tensor_operations > 0) result_.busy["tensor"] = busy(Unit::tensor);
    if (memory_.sectors_asked > 0) result_.l1_hit_rate = 1 - memory_.l1_misses / memory_.sectors_asked;
    if (memory_.l1_misses > 0) result_.l2_hit_rate = std::max(0.0, 1 - memory_.l2_misses / memory_.l1_misses);
    return std::move(result_);
  }

  const CardTiming& card_;
  double block_interval_;
  KernelCode& code_;
  const std::deque<BlockTrace>& blocks_;
  MemoryPipeline memory_;
  std::vector<ResidentBlock> resident_;
  std::array<Scheduler, kSchedulers> schedulers_;
  Queue dispatcher_;
  Queue barriers_;
  std::vector<ResidentWarp*> in_prologue_;
  bool has_ended_prologue_ = false;
  std::size_t warps_placed_ = 0;
  double issued_ = 0;
  Replay result_;
};

}  // namespace

Replay replay(const Card& card, const Allotment& allotment, KernelCode& code, const std::deque<BlockTrace>& blocks,
              std::size_t resident, std::size_t sites) {
  return Multiprocessor(card, allotment, code, blocks, resident, sites).run();
}

}  // namespace cudalab::timing
