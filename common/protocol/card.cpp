#include "protocol/card.hpp"

#include <stdexcept>

#include "protocol/json.hpp"

namespace cudalab::inline protocol {
namespace {

struct CardFile {
  const char* name;
  const char* text;
};

constexpr CardFile card_files[] = {
#include "cards.inc"
};

Json card_json(std::string_view name) {
  for (const CardFile& file : card_files) {
    if (file.name != name) continue;
    Json own = parse_json(file.text);
    if (!own.contains("based_on")) return own;
    Json whole = card_json(own["based_on"].get<std::string>());
    whole["calibrated"] = false;
    whole.merge_patch(own);
    return whole;
  }
  throw std::invalid_argument("there is no card `" + std::string(name) + "`");
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(
    CardTiming, fp32_interval, fp64_interval, integer_interval, multiply_interval, wide_multiply_interval,
    special_interval, mma_interval, wgmma_interval, mma_latency, wgmma_latency, alu_latency, fp64_latency,
    special_latency, branch_latency, l1_extra_kib, shuffle_interval, wavefront_interval, l1_line_interval,
    constant_interval, shared_retry_interval, barrier_interval, shuffle_latency, shared_latency, l1_latency,
    constant_latency, shared_retry_latency, barrier_latency, port_read_sector_interval, port_read_line_interval,
    port_write_sector_interval, port_write_line_interval, l2_read_sector_interval, l2_read_line_interval,
    l2_write_sector_interval, l2_write_line_interval, l2_atomic_sector_interval, usable_l2_kib, l2_latency,
    store_latency, fence_latency, atomic_latency, atomic_interval, float_atomic_interval, handoff_latency,
    packed_handoff_latency, exchange_latency, packed_exchange_latency, dram_gb_per_s, dram_turnaround,
    dram_burst_sectors, dram_latency, dram_queue_latency, block_interval, block_latency, warp_interval, launch_us,
    ramp_us, event_us, copy_us, issue_us, wait_us, pinned_gb_per_s, pageable_gb_per_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, name, calibrated, major, minor, multiprocessors, memory_mib,
                                   max_threads_per_multiprocessor, max_blocks_per_multiprocessor,
                                   shared_kib_per_multiprocessor, l2_kib, clock_mhz, memory_clock_mhz, memory_bus_bits,
                                   timing)

Card Card::slice(int kept) const {
  const double share = static_cast<double>(kept) / multiprocessors;
  Card part = *this;
  part.sliced_from = multiprocessors;
  part.multiprocessors = kept;
  part.l2_kib = static_cast<int>(l2_kib * share);
  part.timing.usable_l2_kib *= share;
  part.timing.dram_gb_per_s *= share;
  part.timing.block_interval /= share;
  part.timing.atomic_interval /= share;
  part.timing.float_atomic_interval /= share;
  return part;
}

std::string Card::label() const { return "the " + name + (calibrated ? "" : " (not checked on hardware)"); }

std::vector<std::string> card_names() {
  std::vector<std::string> names;
  for (const CardFile& file : card_files) names.emplace_back(file.name);
  return names;
}

Card find_card(std::string_view name) try { return card_json(name).get<Card>(); } catch (const Json::exception& error) {
  throw std::invalid_argument("the file of the card `" + std::string(name) + "` is not valid: " + error.what());
}

}  // namespace cudalab::inline protocol
