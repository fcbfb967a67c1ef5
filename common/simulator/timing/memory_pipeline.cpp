#include "simulator/timing/memory_pipeline.hpp"

#include "simulator/machine/lanes.hpp"
#include "simulator/timing/l2_cache.hpp"

namespace cudalab::timing {
namespace {

/// The load on device memory is its mean over about this many cycles.
constexpr double kLoadWindow = 2000;
/// Beyond this load, the queue of this SM's own requests accounts for the delay.
constexpr double kHeaviestLoad = 0.8;

}  // namespace

double MemoryPipeline::access(double now, const Op& op, const Request& request, std::span<const LineUse> lines) {
  if (op.space == ptx::Space::local) return access_local(now, op);
  if (request.space == ptx::Space::generic) return now;
  if (request.space == ptx::Space::shared) return access_shared(now, op, request);
  if (request.space == ptx::Space::constant) {
    constant.serve(now, request.wavefronts * card_.constant_interval);
    return constant.free_at - card_.constant_interval + card_.constant_latency;
  }
  l1.serve(now, std::max(request.wavefronts * card_.wavefront_interval, request.lines * card_.l1_line_interval));
  now = l1.free_at - card_.wavefront_interval;
  unsigned sectors = 0;
  unsigned dram_sectors = 0;
  for (const LineUse& line : lines) {
    sectors += L2Cache::count(line.sectors);
    dram_sectors += line.dram_sectors;
  }
  sectors_asked += sectors;
  if (request.exchange == Exchange::packed_flags) return now + card_.packed_exchange_latency;
  if (request.exchange == Exchange::counter) {
    l1_cache_.restore(nullptr);  // a barrier must drop the old copies of what the other blocks wrote
    return now + card_.exchange_latency;
  }
  if (op.unit == Unit::load) return load(now, op, lines);
  l1_misses += sectors;
  const double sent = send(now, op.unit, request.lines, sectors);
  const double written = dram_sectors == 0 ? now : use_dram(now, dram_sectors);
  if (op.unit == Unit::atomic) return std::max(sent, written) + card_.atomic_latency;
  // The L2 cache takes a store at once, unless device memory has fallen behind.
  return std::max(sent, written - card_.dram_latency) + card_.store_latency;
}

double MemoryPipeline::access_shared(double now, const Op& op, const Request& request) {
  if (op.unit != Unit::atomic || !op.has(Op::retries)) {
    l1.serve(now, request.wavefronts * card_.wavefront_interval);
    return l1.free_at - card_.wavefront_interval + (op.unit == Unit::store ? 0 : card_.shared_latency);
  }
  // One lane wins in each round. Warps that want the same word make each other fail too.
  const double start = l1.serve(now, request.wavefronts * card_.shared_retry_interval);
  const double own = request.rounds * card_.shared_retry_latency;
  Queue& word = shared_words_[request.first % shared_words_.size()];
  word.serve(start, own / 2);
  return std::max(start + own, word.free_at);
}

/// The lanes' copies of a local variable lie side by side, so the access is coalesced.
double MemoryPipeline::access_local(double now, const Op& op) {
  const int lines = (op.bytes + 3) / 4;
  now = l1.serve(now, lines * card_.wavefront_interval);
  owed_local_misses_ += allotment_.local_miss_rate;
  if (owed_local_misses_ < 1) return op.unit == Unit::load ? now + card_.l1_latency : now;
  owed_local_misses_ -= 1;
  return send(now, op.unit, lines, 4.0 * lines) + (op.unit == Unit::load ? card_.l2_latency : 0);
}

double MemoryPipeline::load(double now, const Op& op, std::span<const LineUse> lines) {
  double done = now + card_.l1_latency;
  double delay = -1;
  for (const LineUse& use : lines) {
    L1Line uncached{};
    L1Line& line = op.has(Op::uncached) ? uncached : l1_cache_.use(use.id, uncached);
    unsigned missing = 0;
    for (const unsigned sector : machine::EachLane{use.sectors})
      missing |= (line.arrival[sector] == 0 ? 1U : 0U) << sector;
    double arrival = missing == 0 ? 0 : send(now, Unit::load, 1, L2Cache::count(missing)) + card_.l2_latency;
    const double fetched = use.dram_sectors == 0 ? now : use_dram(now, use.dram_sectors);
    if (use.misses_l2 || (use.joins_miss && missing != 0)) {
      if (delay < 0) delay = queueing_delay();
      arrival = std::max(arrival, fetched + card_.dram_latency + delay);
      if (use.misses_l2) l2_misses += L2Cache::count(use.sectors);
    }
    l1_misses += L2Cache::count(missing);
    done = std::max(done, arrival);
    for (const unsigned sector : machine::EachLane{use.sectors}) {
      if (line.arrival[sector] == 0) line.arrival[sector] = arrival;
      done = std::max(done, line.arrival[sector]);
    }
  }
  return done;
}

/// Passes a request to the L2 cache, and returns when it has gone.
double MemoryPipeline::send(double now, Unit unit, double lines, double sectors) {
  const CardTiming& c = card_;
  const auto cycles = [&](double for_line, double for_sector) {
    return std::max(lines * for_line, sectors * for_sector);
  };
  const bool reads = unit == Unit::load;
  port.serve(now, reads ? cycles(c.port_read_line_interval, c.port_read_sector_interval)
                        : cycles(c.port_write_line_interval, c.port_write_sector_interval));
  const double in_l2 = reads                 ? cycles(c.l2_read_line_interval, c.l2_read_sector_interval)
                       : unit == Unit::store ? cycles(c.l2_write_line_interval, c.l2_write_sector_interval)
                                             : sectors * c.l2_atomic_sector_interval;
  l2.serve(now, in_l2 * allotment_.l2_crowding);
  return std::max(port.free_at, l2.free_at);
}

double MemoryPipeline::use_dram(double now, unsigned sectors) {
  const double cycles = sectors * allotment_.dram_sector_cycles;
  const double start = dram.serve(now, cycles);
  recent_dram_cycles_ = recent_dram_cycles_ * std::max(0.0, 1 - (start - last_dram_use_) / kLoadWindow) + cycles;
  last_dram_use_ = start;
  return start;
}

/// Behind the requests of other SMs. It varies, which matters where a block waits for its slowest warp.
double MemoryPipeline::queueing_delay() {
  const double load = std::min(recent_dram_cycles_ / kLoadWindow, kHeaviestLoad);
  random_ = random_ * 1664525U + 1013904223U;
  return card_.dram_queue_latency * load / (1 - load) * (random_ >> 8) / (1 << 23);
}

}  // namespace cudalab::timing
