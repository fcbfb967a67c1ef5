#include "simulator/checks/counters.hpp"

#include "simulator/checks/coalescing.hpp"
#include "simulator/machine/vectorised.hpp"

namespace cudalab::checks {

using machine::Access;
using machine::AccessKind;
using machine::Region;

void Counters::on_block_begin(const machine::Block& block) {
  block_slots_.resize(std::max<std::size_t>(block_slots_.size(), block.block_slot() + 1));
  block_slots_[block.block_slot()].assign(block.warps().size(), {});
}

void Counters::on_access(const Access& access) {
  static const auto count = machine::vectorised<count_access>();
  count(*this, access);
}

void Counters::count_access(Counters& self, const Access& access) {
  Counts& counts = self.at(access.site);
  Region& region = *access.region;
  const unsigned threads = machine::count_lanes(access.lanes);
  if (region.kind == Region::shared) {
    if (access.kind == AccessKind::atomic) {
      counts.shared_atomics += threads;
    } else {
      (access.kind == AccessKind::load ? counts.shared_load_requests : counts.shared_store_requests) +=
          !access.continues;
      counts.shared_excess_wavefronts += count_excess_wavefronts(access);
    }
    return;
  }
  Traffic& traffic = self.traffic[region];
  if (access.kind != AccessKind::store && !access.instruction->only_prints) traffic.bytes_read += threads * access.size;
  if (access.kind != AccessKind::load) traffic.bytes_written += threads * access.size;
  if (region.kind != Region::constant) return self.count_global(access, counts);
  counts.constant_requests += !access.continues;
  counts.constant_excess_reads += machine::count_lanes(first_users(access, 0)) - !access.continues;
}

void Counters::count_global(const Access& access, Counts& counts) {
  const unsigned threads = machine::count_lanes(access.lanes);
  const bool loads = access.kind == AccessKind::load;
  if (access.kind == AccessKind::atomic) {
    counts.global_atomics += threads;
  } else {
    (loads ? counts.global_load_requests : counts.global_store_requests) += !access.continues;
    (loads ? counts.global_load_sectors : counts.global_store_sectors) += count_sectors(access);
    (loads ? counts.global_load_bytes : counts.global_store_bytes) += threads * access.size;
  }
  if (loads) return;
  WarpStores& stores = block_slots_[access.warp->block().block_slot()][access.warp->index()];
  storing_threads += machine::count_lanes(access.lanes & ~stores.lanes);
  stores.lanes |= access.lanes;
  most_stores_by_a_warp = std::max(most_stores_by_a_warp, ++stores.requests);
}

void Counters::on_barrier(const machine::Block&, std::span<const machine::Waiter> waiters) {
  const machine::Warp* previous = nullptr;
  for (const machine::Waiter& waiter : waiters) {
    if (std::exchange(previous, waiter.warp) != waiter.warp) ++at(waiter.site).barriers;
  }
}

void Counters::finish() {
  for (machine::Site site = 0; site < launch_.executed.size(); ++site) {
    const std::uint64_t times = launch_.executed[site];
    if (times != 0 && !launch_.kernel().sites.instruction(site).inserted) at(site).warp_instructions += times;
  }
}

[[gnu::noinline]] void Counters::grow() { by_site_.resize(launch_.kernel().sites.count()); }

}  // namespace cudalab::checks
