#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// \file
/// The simulated cards of cards/. benchmarks/cards/ measures each figure, and docs/predictions.md explains the model.

namespace cudalab::inline protocol {

/// An interval is the time between two uses of a unit, and a latency the time until the result. Both are in cycles.
struct CardTiming {
  // Of each of an SM's four schedulers, for one instruction of a warp.
  double fp32_interval = 0;
  double fp64_interval = 0;
  double integer_interval = 0;
  double multiply_interval = 0;
  double wide_multiply_interval = 0;
  double special_interval = 0;
  double mma_interval = 0;  ///< of a product of 16 x 8 x 16 halves
  double wgmma_interval = 0;
  double mma_latency = 0;
  double wgmma_latency = 0;
  double alu_latency = 0;
  double fp64_latency = 0;
  double special_latency = 0;
  double branch_latency = 0;

  // Of an SM.
  double l1_extra_kib = 0;  ///< what the L1 cache keeps when shared memory takes all that it can
  double shuffle_interval = 0;
  double wavefront_interval = 0;
  double l1_line_interval = 0;
  double constant_interval = 0;
  double shared_retry_interval = 0;  ///< of one round of an atomic that is a compare-and-swap loop
  double barrier_interval = 0;       ///< for each warp
  double shuffle_latency = 0;
  double shared_latency = 0;
  double l1_latency = 0;
  double constant_latency = 0;
  double shared_retry_latency = 0;
  double barrier_latency = 0;

  // Between an SM and the L2 cache, when it is alone (port) and when all SMs are busy (l2).
  double port_read_sector_interval = 0;
  double port_read_line_interval = 0;
  double port_write_sector_interval = 0;
  double port_write_line_interval = 0;
  double l2_read_sector_interval = 0;
  double l2_read_line_interval = 0;
  double l2_write_sector_interval = 0;
  double l2_write_line_interval = 0;
  double l2_atomic_sector_interval = 0;
  double usable_l2_kib = 0;
  double l2_latency = 0;
  double store_latency = 0;
  double fence_latency = 0;
  double atomic_latency = 0;
  double atomic_interval = 0;        ///< of one slice of the L2 cache
  double float_atomic_interval = 0;  ///< of one sector

  /// What a wave of blocks loses by waiting for flags from earlier blocks, in lines of their own or in shared lines.
  double handoff_latency = 0;
  double packed_handoff_latency = 0;
  /// Until a block of a cooperative launch hears from all the others: through a counter, or through flags in shared
  /// lines.
  double exchange_latency = 0;
  double packed_exchange_latency = 0;

  double dram_gb_per_s = 0;
  double dram_turnaround = 0;  ///< the further cost of a byte that is written while others are read
  double dram_burst_sectors = 0;
  double dram_latency = 0;
  double dram_queue_latency = 0;  ///< what is added at half the bandwidth

  double block_interval = 0;  ///< of the whole card
  double block_latency = 0;   ///< from the end of a block to the end of an empty one in its place
  double warp_interval = 0;

  double launch_us = 0;  ///< on the device
  double ramp_us =
      0;  ///< more for a grid that uses global memory: until its last SM has started, and its stores are done
  double event_us = 0;
  double copy_us = 0;
  double issue_us = 0;  ///< on the host
  double wait_us = 0;
  double pinned_gb_per_s = 0;
  double pageable_gb_per_s = 0;
};

struct Card {
  std::string name;
  bool calibrated = false;  ///< measured, and not taken from a data sheet
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  std::uint64_t memory_mib = 0;
  int max_threads_per_multiprocessor = 0;
  int max_blocks_per_multiprocessor = 0;
  int shared_kib_per_multiprocessor = 0;
  int l2_kib = 0;
  int clock_mhz = 0;
  int memory_clock_mhz = 0;
  int memory_bus_bits = 0;
  CardTiming timing;
  int sliced_from = 0;  ///< the SMs of the whole card, if this is a slice

  /// The card with this many SMs, and its L2 cache, bandwidths and rates of blocks and atomics in proportion.
  Card slice(int kept) const;
  /// As in "the NVIDIA H200", with a warning if its predictions were never held against the hardware.
  std::string label() const;
};

/// As `--card` takes them.
std::vector<std::string> card_names();

/// Throws std::invalid_argument for an unknown name or a faulty file.
Card find_card(std::string_view name);

}  // namespace cudalab::inline protocol
