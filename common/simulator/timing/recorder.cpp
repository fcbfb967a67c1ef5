#include "simulator/timing/recorder.hpp"

#include <bit>
#include <utility>

namespace cudalab::timing {
namespace {

using machine::Access;
using machine::AccessKind;
using machine::Region;

/// A longer launch is predicted from this many of its instructions.
constexpr std::uint64_t kSampledSteps = 600'000;
/// The replay is slower than the launch, so it must not cover all of a small grid's long work.
constexpr std::uint64_t kSampledStepsForABlock = 64'000;
constexpr std::uint64_t kMostWaves = 8;
/// Up to this many waves are replayed whole, since the last one may be far from full.
constexpr std::uint64_t kFewWaves = 3;
constexpr std::size_t kMostL2UsesKept = 16 << 20;
constexpr double kWorkOfAnEmptyBlock = 16;
constexpr std::uint64_t kFarShorter = 8;
/// Neighbouring lines that share one atomic unit.
constexpr unsigned kLinesInASlice = 4;

}  // namespace

Recorder::Recorder(const Card& card, L2Cache& l2, FirstReads& first_reads, KernelCode& code,
                   const machine::LaunchShape& shape, unsigned resident)
    : card_(card),
      l2_(l2),
      first_reads_(first_reads),
      code_(code),
      cooperative_(shape.cooperative),
      blocks_(shape.grid.volume()),
      resident_(resident),
      share_((blocks_ + card.multiprocessors - 1) / card.multiprocessors),
      wanted_(share_ <= kFewWaves * resident_ ? share_ : resident_),
      most_steps_of_a_warp_(std::min(kSampledSteps, kSampledStepsForABlock * blocks_) /
                            (wanted_ * ((shape.block.volume() + 31) / 32))),
      sms_(std::min<std::uint64_t>(blocks_, card.multiprocessors)),
      places_(std::min(blocks_, card.multiprocessors * resident_)) {
  first_reads_.begin_launch(std::max(card.multiprocessors, card.sliced_from) * resident_);
}

bool Recorder::has_few_waves() const { return share_ <= kFewWaves * resident_; }

void Recorder::plan_sample(std::uint64_t steps_of_a_block) {
  const std::uint64_t waves = std::min(kMostWaves, kSampledSteps / (resident_ * steps_of_a_block + 1));
  wanted_ = std::clamp(waves * resident_, wanted_, share_);
}

void Recorder::on_block_begin(const machine::Block& block) {
  slots_.resize(std::max<std::size_t>(slots_.size(), block.block_slot() + 1));
  BlockSlot& slot = slots_[block.block_slot()] = {.number = begun_};
  // One block from each part of the grid, at a place that varies, or all might lie in one column.
  const std::uint64_t part = sample_.size();
  const std::uint64_t chosen = part * blocks_ / wanted_ + (part * 0x9E3779B9U >> 8) % (blocks_ / wanted_);
  const bool has_enough = part >= wanted_ || (part >= resident_ && recorded_steps_ > 2 * kSampledSteps);
  if (cooperative_) slot.spins.resize(block.warps().size());
  if (begun_++ < chosen || has_enough) return;
  slot.trace = &sample_.emplace_back();
  slot.trace->warps.resize(block.warps().size());
}

std::uint64_t Recorder::traces_after(const machine::Block& block) const {
  const BlockSlot& slot = slots_[block.block_slot()];
  if (slot.trace != nullptr && !slot.candidate) return 0;
  return longest_traced_warp_ == 0 || cooperative_ ? machine::kNeverTraced : 2 * longest_traced_warp_;
}

void Recorder::on_barrier(const machine::Block& block, std::span<const machine::Waiter>) {
  for (Spin& spin : slots_[block.block_slot()].spins) spin.end();
}

void Recorder::charge_steps(const machine::Block& block) {
  const std::uint64_t steps = block.warps()[0].launch().steps;
  slots_[running_].steps += steps - std::exchange(steps_at_turn_, steps);
  running_ = block.block_slot();
}

void Recorder::on_block_turn(const machine::Block& block) { charge_steps(block); }

void Recorder::on_block_end(const machine::Block& block) {
  charge_steps(block);
  BlockSlot& slot = slots_[running_];
  slot.steps -= slot.idle_steps;
  if (totals_.work == 0) plan_sample(slot.steps);
  const double work = static_cast<double>(slot.steps) + kWorkOfAnEmptyBlock;
  totals_.work += work;
  totals_.handoff_cycles += slot.handoff_cycles;
  std::uint64_t longest = 0;
  for (const machine::Warp& warp : block.warps()) longest = std::max(longest, warp.steps());
  totals_.longest_warp = std::max(totals_.longest_warp, longest);
  totals_.longest_warps += longest;
  // The hardware gives each block to the SM that has room first.
  totals_.most_work_of_an_sm = std::max(totals_.most_work_of_an_sm, sms_.give(work) + work);
  totals_.last_start = places_.give(work);
  totals_.last_end = std::max(totals_.last_end, totals_.last_start + work);
  if (slot.trace == nullptr || passes_over(*slot.trace, longest)) return;
  slot.trace->work = kWorkOfAnEmptyBlock;
  for (const WarpTrace& warp : slot.trace->warps) slot.trace->work += static_cast<double>(warp.steps);
  slot.trace->longest_warp = longest;
  longest_traced_warp_ = std::max(longest_traced_warp_, longest);
  if (slot.candidate) keep_outlier(std::move(*slot.candidate));
}

bool Recorder::passes_over(const BlockTrace& block, std::uint64_t longest_warp) {
  const auto uses_memory = [](const WarpTrace& warp) { return !warp.requests.empty(); };
  if (has_few_waves() || &block != &sample_.back()) return false;
  const bool is_idle =
      kFarShorter * longest_warp < longest_traced_warp_ && std::ranges::none_of(block.warps, uses_memory);
  // If working blocks are rarer than this, they do not fill an SM.
  passed_over_ = is_idle && passed_over_ < share_ / resident_ ? passed_over_ + 1 : 0;
  if (passed_over_ > 0) sample_.pop_back();
  return passed_over_ > 0;
}

void Recorder::keep_outlier(BlockTrace block) {
  // The last few steps of a warp say little about the others.
  if (block.longest_trace() < std::min(most_steps_of_a_warp_, block.longest_warp / 4)) return;
  std::erase_if(block.warps, [](const WarpTrace& warp) { return warp.visits.empty(); });
  if (!block.warps.empty()) outlier_ = {std::move(block)};
}

std::uint64_t Recorder::fingerprint() const {
  std::uint64_t hash = 0;
  const auto mix = [&](auto... values) {
    ((hash = (std::rotl(hash, 29) ^ static_cast<std::uint64_t>(values)) * 0x9E3779B97F4A7C15U), ...);
  };
  const Totals& all = totals_;
  mix(blocks_, resident_, all.work, all.most_work_of_an_sm, all.longest_warp, all.last_start, all.last_end,
      all.dram.read, all.dram.written, all.dram.evicted, all.host_bytes, all.atomic_cycles, all.handoff_cycles);
  for (const BlockTrace& block : sample_) {
    for (const WarpTrace& warp : block.warps) {
      for (const Visit& visit : warp.visits) mix(reinterpret_cast<std::uintptr_t>(visit.section) + visit.lanes);
      for (const Request& request : warp.requests)
        mix(static_cast<int>(request.exchange) << 16 | request.wavefronts << 8 | request.rounds, request.first);
      for (const LineUse& line : warp.lines)
        mix(line.id << 13 | line.joins_miss << 12 | line.dram_sectors << 4 | line.sectors);
    }
  }
  return hash;
}

const FunctionCode::Place& Recorder::place_of(const machine::Warp& warp, const machine::Instruction& instruction) {
  const machine::Function* function = warp.frame().function;
  if (std::exchange(function_, function) != function) function_code_ = &code_.function(*function);
  return function_code_->places[instruction.pc];
}

bool Recorder::on_step(const machine::Warp& warp, const machine::Instruction& instruction, machine::LaneMask lanes) {
  BlockSlot& slot = slots_[running_];
  if (slot.trace == nullptr) {
    slot.trace = (slot.candidate = std::make_unique<BlockTrace>()).get();
    slot.trace->warps.resize(warp.block().warps().size());
  }
  WarpTrace& trace = slot.trace->warps[warp.index()];
  Section* section = place_of(warp, instruction).section;
  if (section != nullptr && section->first_pc == instruction.pc) {
    if (trace.steps >= most_steps_of_a_warp_ || slot.is_cut) return slot.is_cut = slot.signals, false;
    trace.visits.push_back({section, warp.frame().first_site, static_cast<std::uint8_t>(machine::count_lanes(lanes))});
    trace.requests.resize(trace.requests.size() + section->requests);
  }
  ++trace.steps;
  ++recorded_steps_;
  return true;
}

Request* Recorder::request_at(const machine::Warp& warp, const FunctionCode::Place& place) {
  WarpTrace& own = slots_[running_].trace->warps[warp.index()];
  if (place.request == kNoRequest || own.visits.empty() || own.visits.back().section != place.section) return nullptr;
  return &own.requests[own.requests.size() - place.section->requests + place.request];
}

Request* Recorder::request_at(const machine::Warp& warp, machine::Site site) {
  const machine::Sites& sites = warp.launch().kernel().sites;
  return warp.traced() ? request_at(warp, code_.function(sites.function(site)).places[sites.instruction(site).pc])
                       : nullptr;
}

/// Null unless the access is recorded.
Request* Recorder::request_for(const Access& access, WarpTrace*& trace) {
  if (!access.warp->traced() || access.continues) return nullptr;
  Request* request = request_at(*access.warp, place_of(*access.warp, *access.instruction));
  if (request != nullptr) trace = &slots_[running_].trace->warps[access.warp->index()];
  return request;
}

void Recorder::on_arrive(const machine::Warp& warp, machine::Site site, machine::Signal signal) {
  Request* request = request_at(warp, site);
  if (request == nullptr) return;
  Phases& phases = signals_[signal];
  if (phases.current == 0) phases.current = ++phases_;
  request->arrives_in = phases.current;
  slots_[running_].signals = true;
}

void Recorder::on_phase_end(const machine::Block&, machine::Signal signal) {
  if (const auto known = signals_.find(signal); known != signals_.end()) known->second = {0, known->second.current};
}

void Recorder::on_pass(const machine::Warp& warp, machine::Site site, machine::Signal signal) {
  if (Request* request = request_at(warp, site)) request->waits_for = signals_[signal].ended;
}

/// One of the accesses that a tile or a copy is made of.
void Recorder::add_piece(const Access& access, Request& request, WarpTrace& trace) {
  const machine::Route route = access.instruction->route;
  const bool global = access.region->is_global();
  if (!global && route != machine::Route::fragment) return;
  if (request.space == ptx::Space::generic) request.first = trace.lines.size();
  request.space = global ? ptx::Space::global : ptx::Space::shared;
  const unsigned wavefronts = route == machine::Route::bulk_copy ? 4 : count_wavefronts(access, access.size, false);
  request.wavefronts = std::min(request.wavefronts + wavefronts, 255U);
  if (!global) return;
  use_l2(access, &trace);
  request.lines = trace.lines.size() - request.first;
}

void Recorder::on_access(const Access& access) {
  if (!access.warp->traced() && !access.region->is_global()) return;
  const Exchange exchange = cooperative_ && access.region->is_global() ? note_poll(access) : Exchange::none;
  WarpTrace* trace = nullptr;
  Request* request = request_for(access, trace);
  if (request != nullptr && access.instruction->route != machine::Route::thread)
    return add_piece(access, *request, *trace);
  const bool global = access.region->is_global();
  const bool atomic = access.kind == AccessKind::atomic;
  if (request != nullptr && global) request->first = static_cast<std::uint32_t>(trace->lines.size());
  if (global) use_l2(access, trace);
  if (global && !atomic && access.instruction->ordering != machine::Ordering::plain) note_flag(access);
  if (request == nullptr && !(global && atomic)) return;
  const FunctionCode::Place& place = place_of(*access.warp, *access.instruction);
  const Op& op = place.section->ops[place.op];
  if (global && atomic) count_atomic(access, op);
  if (request == nullptr) return;
  if (access.region->kind == Region::constant) {
    *request = {ptx::Space::constant, 0, static_cast<std::uint8_t>(count_addresses(access))};
    return;
  }
  const bool serialises = atomic && !global && !op.has(Op::combined) && !op.has(Op::counts);
  request->space = global ? ptx::Space::global : ptx::Space::shared;
  request->wavefronts = static_cast<std::uint8_t>(count_wavefronts(access, op.bytes, serialises));
  request->rounds =
      static_cast<std::uint8_t>(serialises ? most_lanes_on_one_address(access, access.low, access.high) : 1);
  request->exchange = exchange;
  if (global) request->lines = static_cast<std::uint8_t>(trace->lines.size() - request->first);
  if (!global) request->first = access.offset[machine::first_lane(access.lanes)] / 4;
}

inline Recorder::L2Answer Recorder::ask_l2(L2Use use) {
  DramTraffic& dram = totals_.dram;
  const DramTraffic before = dram;
  if (use.reads) l2_.read(use.id, use.sectors, dram);
  const bool misses = dram.read != before.read;
  if (use.writes) l2_.write(use.id, use.sectors, use.bytes, dram);
  return {static_cast<std::uint8_t>(dram.sectors() - before.sectors()), misses};
}

void Recorder::use_l2(const Access& access, WarpTrace* trace) {
  totals_.uses_global_memory = true;
  if (access.pattern != nullptr && access.pattern->number >= known_lines_.size())
    known_lines_.resize(access.pattern->number + 1);
  KnownLines& known = access.pattern != nullptr ? known_lines_[access.pattern->number] : unknown_lines_;
  if (access.pattern == nullptr || !known.lines || (known.low ^ access.low) % kLineBytes != 0)
    known.low = access.low, known.lines.emplace(access);
  for (const auto& [offset, bytes, sectors] : known.lines->parts()) {
    const LineId id = line_id(access.region->id, offset - known.low + access.low);
    if (access.region->kind == Region::pinned) {
      totals_.host_bytes += std::uint64_t{L2Cache::count(sectors)} * kSectorBytes;
      if (trace != nullptr) trace->lines.push_back({id, sectors, 0, true});
      continue;
    }
    const L2Use use{id, sectors, std::min<unsigned>(bytes, kLineBytes), access.kind != AccessKind::store,
                    access.kind != AccessKind::load};
    const auto [dram_sectors, misses] = ask_l2(use);
    const auto kept_as = static_cast<std::uint32_t>(l2_uses_.size());
    const FirstReads::Read* first =
        use.writes ? nullptr
                   : first_reads_.add({id, slots_[running_].number, access.warp->steps(), kept_as, 0, misses});
    if (trace != nullptr) {
      trace->lines.push_back({id, sectors, dram_sectors, misses, kept_as, first != nullptr && first->misses_l2,
                              first != nullptr ? first->kept_as : kept_as});
    }
    if (!keeps_l2_uses_) continue;
    l2_uses_.push_back(use);
    keeps_l2_uses_ = l2_uses_.size() < kMostL2UsesKept;
    if (!keeps_l2_uses_) l2_uses_.clear();
  }
}

bool Recorder::repeat_l2_uses() {
  if (!keeps_l2_uses_) return false;
  totals_.dram = {};
  std::vector<L2Answer> answers;
  answers.reserve(l2_uses_.size());
  for (const L2Use use : l2_uses_) answers.push_back(ask_l2(use));
  for (std::deque<BlockTrace>* blocks : {&sample_, &outlier_}) {
    for (BlockTrace& block : *blocks) {
      for (WarpTrace& warp : block.warps) {
        for (LineUse& line : warp.lines) {
          if (line.kept_as >= answers.size()) continue;
          line.dram_sectors = answers[line.kept_as].dram_sectors;
          line.misses_l2 = answers[line.kept_as].misses;
          line.joins_miss = line.joined != line.kept_as && answers[line.joined].misses;
        }
      }
    }
  }
  return true;
}

/// Blocks run in order here, so a flag is always set in time. On a GPU its reader waits.
void Recorder::note_flag(const Access& access) {
  const LineId id = line_id(access.region->id, access.high - 1);
  const std::uint64_t block = access.warp->block().number();
  if (access.kind == AccessKind::store) {
    FlagLine& line = flag_lines_.try_emplace(id, FlagLine{block, false}).first->second;
    line.packed |= std::exchange(line.writer, block) != block;
    return;
  }
  const auto line = flag_lines_.find(id);
  if (cooperative_ || line == flag_lines_.end() || (line->second.writer == block && !line->second.packed)) return;
  double& cycles = slots_[running_].handoff_cycles;
  cycles = std::max(cycles, line->second.packed ? card_.timing.packed_handoff_latency : card_.timing.handoff_latency);
}

Exchange Recorder::note_poll(const Access& access) {
  BlockSlot& slot = slots_[running_];
  Spin& spin = slot.spins[access.warp->index()];
  if (access.kind != AccessKind::load || access.instruction->ordering == machine::Ordering::plain)
    return spin.end(), Exchange::none;
  const std::uint64_t idle_steps =
      spin.poll(access, access.warp->traced() ? &slot.trace->warps[access.warp->index()] : nullptr);
  if (idle_steps == 0) return Exchange::none;
  slot.idle_steps += idle_steps;
  const auto line = flag_lines_.find(line_id(access.region->id, access.high - 1));
  return line != flag_lines_.end() && line->second.packed ? Exchange::packed_flags : Exchange::counter;
}

/// A slice serves one sector at a time, and the lanes that use one word one after another.
void Recorder::count_atomic(const Access& access, const Op& op) {
  const Lines lines(access);
  const bool distinct =
      access.contiguous || lines.parts().size() == machine::count_lanes(access.lanes) || op.has(Op::combined);
  for (const auto& [offset, bytes, sectors] : lines.parts()) {
    unsigned passes = 0;
    unsigned longest = 0;
    for (const unsigned sector : machine::EachLane{sectors}) {
      const std::uint32_t low = offset / kLineBytes * kLineBytes + sector * kSectorBytes;
      const unsigned rounds = distinct ? 1 : most_lanes_on_one_address(access, low, low + kSectorBytes);
      passes += rounds;
      longest = std::max(longest, rounds);
    }
    double& cycles = atomic_cycles_[line_id(access.region->id, offset) / kLinesInASlice];
    cycles += std::max(passes * card_.timing.atomic_interval,
                       op.has(Op::adds_floats) ? longest * card_.timing.float_atomic_interval : 0);
    totals_.atomic_cycles = std::max(totals_.atomic_cycles, cycles);
  }
}

}  // namespace cudalab::timing
