#include "simulator/timing/model.hpp"

#include <cstring>
#include <numeric>

#include "simulator/timing/multiprocessor.hpp"
#include "simulator/timing/occupancy.hpp"

namespace cudalab::timing {
namespace {

constexpr std::size_t kHotLines = 5;
constexpr std::size_t kMostRemembered = 256;
constexpr double kLeastShare = 0.02;
/// A shorter tail is not worth a replay.
constexpr double kLeastTail = 1.05;

Occupancy occupancy_of(const Card& card, const KernelCode& code, const machine::Kernel& kernel,
                       const machine::LaunchShape& shape) {
  Occupancy occupancy = find_occupancy(card, shape.block.volume(), code.resources().registers,
                                       std::uint64_t{kernel.static_shared_bytes} + shape.dynamic_shared_bytes);
  occupancy.blocks = std::max(occupancy.blocks, 1U);
  return occupancy;
}

double dram_cycles(const Card& card, const DramTraffic& traffic) {
  return traffic.cost(card.timing) * kSectorBytes * card.clock_mhz / (card.timing.dram_gb_per_s * 1000);
}

double work_of(const std::deque<BlockTrace>& blocks, std::size_t count) {
  return std::accumulate(blocks.begin(), blocks.begin() + static_cast<std::ptrdiff_t>(count), 0.0,
                         [](double sum, const BlockTrace& block) { return sum + block.work; });
}

/// What the busiest SM has of the card.
Allotment allot(const Card& card, const Recorder& recorder, const Profile& launch) {
  const Totals& totals = recorder.totals();
  double sampled_sectors = 0;
  for (const BlockTrace& block : recorder.sample()) {
    for (const WarpTrace& warp : block.warps) {
      for (const LineUse& line : warp.lines) sampled_sectors += line.dram_sectors;
    }
  }
  const auto resident = static_cast<double>(std::min<std::size_t>(launch.resident_blocks, recorder.sample().size()));
  const double shared = launch.resident_blocks * static_cast<double>(allocated_shared_bytes(card, launch.shared_bytes));
  const double l1_bytes = (card.shared_kib_per_multiprocessor + card.timing.l1_extra_kib) * 1024 - shared;
  const double local = resident * static_cast<double>(launch.threads) * launch.local_bytes;
  // The sample carries its true share of the traffic, even if it happened to be the first to need some data.
  const double sampled_share = work_of(recorder.sample(), recorder.sample().size()) / totals.most_work_of_an_sm;
  return {.l1_bytes = l1_bytes,
          .local_miss_rate = local > l1_bytes ? 1 - l1_bytes / local : 0,
          .l2_crowding = 1 / launch.imbalance,
          .dram_sector_cycles = dram_cycles(card, totals.dram) * sampled_share / std::max(sampled_sectors, 1.0)};
}

/// The cycles of the busiest SM, from those of the sample. `alone` gives those of a block that has an SM to itself.
template <class Alone>
double extrapolate(const Replay& run, const Recorder& recorder, std::size_t resident, Alone alone) {
  const std::deque<BlockTrace>& sample = recorder.sample();
  const Totals& totals = recorder.totals();
  const double sampled = work_of(sample, sample.size());
  double cycles_for_work = run.cycles / sampled;
  if (sample.size() >= 4 * resident) {  // enough waves to leave out the first and the last
    const double usual =
        sampled * static_cast<double>(sample.size() - 2 * resident) / static_cast<double>(sample.size());
    // Unless those two have most of the work, as when the rest of the grid is idle.
    if (2 * (work_of(sample, sample.size() - resident) - work_of(sample, resident)) > usual)
      cycles_for_work = (run.block_starts.back() - run.block_starts[2 * resident - 1]) / usual;
  }
  const double cycles =
      std::max(run.longest_block, run.cycles + (totals.most_work_of_an_sm - sampled) * cycles_for_work);
  const double in_a_place = cycles_for_work * static_cast<double>(resident);
  if (recorder.has_few_waves() || totals.last_end * in_a_place < kLeastTail * cycles) return cycles;
  // The tail effect: once the last block has started, the SMs empty, and the blocks that are left hide less latency.
  const BlockTrace& block = *std::ranges::max_element(sample, {}, &BlockTrace::work);
  const double tail = (totals.last_end - totals.last_start) * std::min(in_a_place, alone(block) / block.work);
  return std::max(cycles, totals.last_start * in_a_place + tail);
}

/// The block that shows best how long the longest warp takes. Null unless that warp is far longer than most, and a
/// recorded one is like it.
const BlockTrace* find_straggler(const Recorder& recorder, std::uint64_t blocks) {
  if (recorder.totals().longest_warp * blocks < 2 * recorder.totals().longest_warps) return nullptr;
  const BlockTrace* best = &*std::ranges::max_element(recorder.sample(), {}, &BlockTrace::longest_warp);
  for (const BlockTrace& block : recorder.outlier()) best = block.longest_warp > best->longest_warp ? &block : best;
  return 4 * best->longest_warp >= recorder.totals().longest_warp ? best : nullptr;
}

/// Returns the cycles that all the warps were resident.
double describe_stalls(const Replay& run, const machine::Kernel& kernel, Profile& profile) {
  const auto sum = [](const StallCycles& cycles) { return std::accumulate(cycles.begin(), cycles.end(), 0.0); };
  StallCycles all{};
  std::map<std::pair<std::string_view, std::uint32_t>, StallCycles> by_line;
  for (machine::Site site = 0; site < run.stalls.size(); ++site) {
    if (sum(run.stalls[site]) == 0) continue;
    const machine::SourceLine line = kernel.sites.line(site);
    for (StallCycles* total : {&all, &by_line[{line.file, line.line}]})
      std::ranges::transform(*total, run.stalls[site], total->begin(), std::plus());
  }
  for (std::size_t stall = 0; stall < all.size(); ++stall) {
    if (all[stall] > 0) profile.stalls[kStallNames[stall]] = all[stall] / sum(all);
  }
  for (const auto& [place, cycles] : by_line) {
    if (place.first.empty() || place.second == 0 || sum(cycles) < kLeastShare * sum(all)) continue;
    profile.lines.push_back({std::string(place.first), static_cast<int>(place.second), sum(cycles) / sum(all),
                             kStallNames[std::ranges::max_element(cycles) - cycles.begin()]});
  }
  std::ranges::stable_sort(profile.lines, std::greater(), &HotLine::share);
  profile.lines.resize(std::min(profile.lines.size(), kHotLines));
  return sum(all);
}

}  // namespace

bool L2Cache::repeat(Change& change) {
  const auto now = lines_.snapshot();
  if (now != change.before && (!now || !change.before)) return false;
  if (now != change.before && std::memcmp(now->data(), change.before->data(), snapshot_bytes()) != 0) {
    // Each launch adds to the count of a line that it writes in part. That count matters only when the line is evicted.
    if (change.evicts_dirty_lines) return false;
    auto after = *change.after;
    for (std::size_t set = 0; set < after.size(); ++set) {
      for (std::size_t way = 0; way < after[set].size(); ++way) {
        const Line line = (*now)[set][way];
        const Line old = (*change.before)[set][way];
        const int more = static_cast<int>(line.bytes_written) - static_cast<int>(old.bytes_written);
        if (line.id != old.id || line.filled != old.filled || line.dirty != old.dirty || more < 0) return false;
        if (more == 0) continue;
        for (Line& same : after[set]) {
          if (same.id == line.id) same.bytes_written = std::min<unsigned>(kLineBytes, same.bytes_written + more);
        }
      }
    }
    change.after = std::make_shared<const decltype(after)>(std::move(after));
  }
  change.before = now;  // next time the pointers may be equal
  lines_.restore(change.after);
  return true;
}

Recorder Model::record(KernelCode& code, const machine::Kernel& kernel, const machine::LaunchShape& shape) {
  return {card_, l2_, first_reads_, code, shape, occupancy_of(card_, code, kernel, shape).blocks};
}

Prediction Model::predict(const Recorder& recorder, KernelCode& code, const machine::Kernel& kernel,
                          const machine::LaunchShape& shape) {
  if (recent_.size() > kMostRemembered) recent_.clear();
  const auto [known, is_new] =
      recent_.try_emplace({recorder.fingerprint(), shape.block.volume(), shape.dynamic_shared_bytes});
  if (is_new) known->second = replay_launch(recorder, code, kernel, shape);
  return known->second;
}

Prediction Model::replay_launch(const Recorder& recorder, KernelCode& code, const machine::Kernel& kernel,
                                const machine::LaunchShape& shape) const {
  const Totals& totals = recorder.totals();
  const Occupancy occupancy = occupancy_of(card_, code, kernel, shape);
  const double most_warps = static_cast<double>(card_.max_threads_per_multiprocessor) / machine::kWarpSize;
  const std::uint64_t warps = (shape.block.volume() + machine::kWarpSize - 1) / machine::kWarpSize;
  Profile profile{.duration_us = card_.timing.launch_us,
                  .overhead_us = card_.timing.launch_us,
                  .blocks = shape.grid.volume(),
                  .threads = shape.block.volume(),
                  .registers = code.resources().registers,
                  .local_bytes = code.resources().local_bytes,
                  .spilled_bytes = code.spilled_bytes(),
                  .shared_bytes = std::uint64_t{kernel.static_shared_bytes} + shape.dynamic_shared_bytes,
                  .resident_blocks = occupancy.blocks,
                  .occupancy_limit = occupancy.limit,
                  .theoretical_occupancy = static_cast<double>(occupancy.blocks * warps) / most_warps};
  const std::deque<BlockTrace>& sample = recorder.sample();
  if (sample.empty() || std::ranges::count(sample, 0.0, &BlockTrace::work) > 0) return {profile, 1};  // it was stopped

  profile.imbalance = totals.most_work_of_an_sm * card_.multiprocessors / totals.work;
  const Allotment allotment = allot(card_, recorder, profile);
  const Replay run = replay(card_, allotment, code, sample, occupancy.blocks, kernel.sites.count());
  const double scale = totals.work / work_of(sample, sample.size());
  std::map<std::string, double>& busy = profile.throughput = {
      {"dram", dram_cycles(card_, totals.dram)},
      {"atomics", totals.atomic_cycles},
      {"block_launch", static_cast<double>(profile.blocks - 1) * card_.timing.block_interval},
      {"pcie", static_cast<double>(totals.host_bytes) * card_.clock_mhz / (card_.timing.pinned_gb_per_s * 1000)}};
  const auto alone = [&](const BlockTrace& block) {
    return replay(card_, allotment, code, {block}, 1, kernel.sites.count()).longest_block;
  };
  double cycles = extrapolate(run, recorder, occupancy.blocks, alone);
  for (const auto& [unit, needed] : busy) cycles = std::max(cycles, needed);
  if (const BlockTrace* block = shape.cooperative ? nullptr : find_straggler(recorder, profile.blocks)) {
    cycles = std::max(
        cycles, alone(*block) * static_cast<double>(totals.longest_warp) / static_cast<double>(block->longest_trace()));
  }
  // Blocks that wait for each other fall into step, so nothing hides the wait.
  cycles += totals.handoff_cycles / (card_.multiprocessors * occupancy.blocks);
  for (const auto& [unit, used] : run.busy) busy[unit] = used * scale / card_.multiprocessors;
  const double ramp_us = profile.blocks > 1 && totals.uses_global_memory ? card_.timing.ramp_us : 0;
  profile.overhead_us += ramp_us;
  profile.duration_us += ramp_us + cycles / card_.clock_mhz;

  double share = std::min(1.0, static_cast<double>(profile.blocks) / (card_.multiprocessors * occupancy.blocks));
  for (auto& [unit, used] : busy) {
    used = std::min(1.0, used / (profile.duration_us * card_.clock_mhz));
    share = std::max(share, used);
  }
  profile.achieved_occupancy = describe_stalls(run, kernel, profile) / std::max(run.cycles, 1.0) / most_warps;
  profile.fp32_operations = run.fp32_operations * scale;
  profile.fp64_operations = run.fp64_operations * scale;
  profile.tensor_operations = run.tensor_operations * scale;
  profile.dram_bytes = static_cast<double>(totals.dram.sectors()) * kSectorBytes;
  profile.l1_hit_rate = run.l1_hit_rate;
  profile.l2_hit_rate = run.l2_hit_rate;
  return {profile, share, run.prologue > 0 ? ramp_us + run.prologue / card_.clock_mhz : 0};
}

DramTraffic Model::stream_through_l2(Span to, Span from, std::uint64_t bytes) {
  // Of a long transfer only the end can stay in the cache, and the rest all goes to device memory.
  const std::uint64_t skipped = bytes - std::min(bytes, static_cast<std::uint64_t>(card_.timing.usable_l2_kib) * 2048);
  const std::uint64_t sectors = skipped / kSectorBytes;
  DramTraffic traffic{from.region != nullptr ? sectors : 0, sectors, sectors};
  for (std::uint64_t done = skipped; done < bytes; done += kLineBytes) {
    if (from.region != nullptr) l2_.read(line_id(from.region->id, from.offset + done), 0b1111, traffic);
    l2_.write(line_id(to.region->id, to.offset + done), 0b1111, kLineBytes, traffic);
  }
  return traffic;
}

double Model::move_on_device(Span to, Span from, std::uint64_t bytes) {
  const CardTiming& timing = card_.timing;
  const double interval =
      timing.l2_write_sector_interval + (from.region != nullptr ? timing.l2_read_sector_interval : 0);
  const double in_l2 = static_cast<double>(bytes) / kSectorBytes * interval / card_.multiprocessors;
  return timing.launch_us + std::max(in_l2, dram_cycles(card_, stream_through_l2(to, from, bytes))) / card_.clock_mhz;
}

double Model::move_over_bus(Span to, std::uint64_t bytes, bool pageable) {
  if (to.region != nullptr) stream_through_l2(to, {}, bytes);
  const CardTiming& timing = card_.timing;
  return timing.copy_us +
         static_cast<double>(bytes) / ((pageable ? timing.pageable_gb_per_s : timing.pinned_gb_per_s) * 1000);
}

}  // namespace cudalab::timing
