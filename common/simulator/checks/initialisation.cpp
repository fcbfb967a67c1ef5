#include "simulator/checks/initialisation.hpp"

#include <fmt/format.h>

#include <cstring>

#include "simulator/checks/describe.hpp"
#include "simulator/machine/vectorised.hpp"

namespace cudalab::checks {
namespace {

using machine::Access;
using machine::AccessKind;
using machine::EachLane;
using machine::Flow;
using machine::Region;
using machine::Warp;

/// In memory that the host can write unseen, an aligned pair of poison words is taken to be unwritten.
std::uint32_t poisoned_bytes(const Region& region, std::uint32_t offset, unsigned size) {
  constexpr std::uint64_t kPair = std::uint64_t{machine::kPoison} << 32 | machine::kPoison;
  std::uint32_t bytes = 0;
  for (unsigned done = 0; done < size; done += 8) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, region.bytes + (offset + done) / 8 * 8, sizeof pair);
    if (pair == kPair) bytes |= ((1U << std::min(size, 8U)) - 1) << done;
  }
  return bytes;
}

std::uint32_t unwritten_bytes(const Access& access, const WrittenMap* map, unsigned lane) {
  if (map != nullptr) return map->unwritten(access.offset[lane], access.size);
  const Region& region = *access.region;
  return region.is_host_visible() && !region.preset ? poisoned_bytes(region, access.offset[lane], access.size) : 0;
}

bool reads_unwritten(const Access& access, const WrittenMap* map) {
  constexpr std::uint32_t kWorthScanning = 1024;
  if (map == nullptr && access.region->preset) return false;
  if (map != nullptr && (map->complete() ||
                         (access.high - access.low <= kWorthScanning && map->all_are(true, access.low, access.high)))) {
    return false;
  }
  std::uint32_t bytes = 0;
  for (const unsigned lane : EachLane{access.lanes}) bytes |= unwritten_bytes(access, map, lane);
  return bytes != 0;
}

void mark_written(const Access& access, WrittenMap& map) {
  if (map.complete()) return;
  if (access.contiguous) return map.mark(true, access.low, access.high);
  for (const unsigned lane : EachLane{access.lanes})
    map.mark(true, access.offset[lane], access.offset[lane] + access.size);
}

}  // namespace

void InitialisationCheck::on_block_begin(const machine::Block& block) {
  for (Region* region : block.shared_regions()) map_of(*region)->clear();
}

void InitialisationCheck::on_block_end(const machine::Block& block) { tainted_.erase(&block); }

WrittenMap* InitialisationCheck::map_of(Region& region) {
  if (region.kind == Region::shared) return &shared_[region].sized_for(region);
  return WrittenMap::covers(region) ? &global_.of(region) : nullptr;
}

InitialisationCheck::ByteTaint& InitialisationCheck::copied_into(const Access& access) {
  return access.region->is_private() ? state_of(*access.warp).private_bytes
                                     : tainted_[&access.warp->block()].shared_bytes;
}

void InitialisationCheck::on_access(const Access& access) {
  static const auto check = machine::vectorised<check_access>();
  check(*this, access);
}

void InitialisationCheck::check_access(InitialisationCheck& self, const Access& access) {
  WrittenMap* map = self.map_of(*access.region);
  const bool watched = access.warp->watched();
  if (access.kind != AccessKind::store && (watched || reads_unwritten(access, map))) self.follow_load(access, map);
  if (access.kind != AccessKind::load && map != nullptr) mark_written(access, *map);
  if (access.kind == AccessKind::store && watched) self.follow_store(access, map);
}

void InitialisationCheck::on_private_access(const Access& access) {
  access.kind == AccessKind::store ? follow_store(access, nullptr) : follow_load(access, nullptr);
}

[[gnu::noinline]] void InitialisationCheck::follow_load(const Access& access, const WrittenMap* map) {
  Warp& warp = *access.warp;
  const machine::Instruction& instruction = *access.instruction;
  const bool excused = !access.region->is_private() && launch_.kernel().sites.line(access.site).in_library;
  if (excused && !warp.watched()) return;
  warp.watch();
  const ByteTaint& copied = copied_into(access);
  for (const unsigned lane : EachLane{access.lanes}) {
    Origin origin{access.site, access.region, access.offset[lane], access.size,
                  static_cast<std::uint16_t>(warp.thread(lane))};
    std::uint32_t bytes = excused ? 0 : unwritten_bytes(access, map, lane);
    for (unsigned i = 0; i < access.size && !copied.empty() && !excused; ++i) {
      const auto known = copied.find(access.region->bytes + access.offset[lane] + i);
      if (known == copied.end() || (!access.region->is_private() && (bytes >> i & 1) == 0)) continue;
      origin = known->second;
      bytes |= 1U << i;
    }
    if (access.kind == AccessKind::atomic && instruction.computes_with_old && bytes != 0) {
      report(warp, origin, access.site);
      bytes = 0;
    }
    const std::uint32_t all = (1U << instruction.element_bytes) - 1;
    for (unsigned i = 0; i < instruction.outputs; ++i, bytes >>= instruction.element_bytes) {
      set_taint(warp, instruction.out[i], lane, {static_cast<std::uint8_t>(bytes & all), (bytes & all) == all, origin});
    }
  }
}

[[gnu::noinline]] void InitialisationCheck::follow_store(const Access& access, WrittenMap* map) {
  const machine::Instruction& instruction = *access.instruction;
  ByteTaint& copied = copied_into(access);
  for (const unsigned lane : EachLane{access.lanes}) {
    std::uint32_t offset = access.offset[lane];
    for (unsigned element = 0; element < instruction.elements; ++element) {
      const Taint taint = taint_of(*access.warp, instruction.in[1 + element], lane);
      for (unsigned i = 0; i < instruction.element_bytes; ++i, ++offset) {
        if ((taint.bytes >> i & 1) == 0) {
          copied.erase(access.region->bytes + offset);
          continue;
        }
        if (map != nullptr) map->mark(false, offset, offset + 1);
        if (!access.region->is_global()) copied[access.region->bytes + offset] = taint.origin;
      }
    }
  }
}

void InitialisationCheck::on_private_copy(const Warp& warp, const std::byte* from, const std::byte* to,
                                          std::size_t size) {
  ByteTaint& copied = state_of(warp).private_bytes;
  for (std::size_t i = 0; i < size; ++i) {
    if (const auto known = copied.find(from + i); known != copied.end()) {
      copied[to + i] = Origin{known->second};
    } else {
      copied.erase(to + i);
    }
  }
}

void InitialisationCheck::on_instruction(Warp& warp, const machine::Instruction& instruction, machine::LaneMask lanes) {
  const auto& registers = state_of(warp).registers;
  const auto is_tainted = [&](machine::Slot slot) { return registers.contains(warp.row<std::byte>(slot)); };
  if (std::none_of(instruction.in.begin(), instruction.in.begin() + instruction.inputs, is_tainted) &&
      std::none_of(instruction.out.begin(), instruction.out.begin() + instruction.outputs, is_tainted)) {
    return;
  }
  const bool only_stores_values = instruction.flow == Flow::memory && !instruction.computes_with_old;
  for (const unsigned lane : EachLane{lanes}) {
    Taint result;
    if (instruction.flow == Flow::copy) {
      result = taint_of(warp, instruction.in[0], lane);
      result.bytes &= (1U << instruction.element_bytes) - 1;
    } else if (instruction.flow == Flow::select) {
      result = taint_of(warp, instruction.in[machine::has_lane(warp.predicate(instruction.in[2]), lane) ? 0 : 1], lane);
    } else if (instruction.flow != Flow::rearrange) {
      for (unsigned i = 0; i < (only_stores_values ? 1U : instruction.inputs); ++i) {
        const Taint taint = taint_of(warp, instruction.in[i], lane);
        if (taint.bytes != 0 && (taint.whole || instruction.flow != Flow::bitwise))
          report(warp, taint.origin, warp.site(instruction));
      }
    }
    for (unsigned i = 0; i < instruction.outputs; ++i) set_taint(warp, instruction.out[i], lane, result);
  }
}

InitialisationCheck::Taint InitialisationCheck::taint_of(const Warp& warp, machine::Slot slot, unsigned lane) {
  const auto& registers = state_of(warp).registers;
  const auto known = registers.find(warp.row<std::byte>(slot));
  return known == registers.end() ? Taint{} : known->second[lane];
}

void InitialisationCheck::set_taint(const Warp& warp, machine::Slot slot, unsigned lane, const Taint& taint) {
  auto& registers = state_of(warp).registers;
  const void* row = warp.row<std::byte>(slot);
  if (taint.bytes != 0 || registers.contains(row)) registers[row][lane] = taint;
}

void InitialisationCheck::report(const Warp& warp, const Origin& origin, machine::Site use) {
  if (const auto known = findings_.find(origin.site); known != findings_.end()) {
    ++known->second.count;
    return;
  }
  if (launch_.kernel().sites.line(use).in_library) return;
  const Region& region = *origin.region;
  const std::string note = fmt::format("element {} read by {}", origin.offset / origin.size,
                                       describe_thread(launch_.shape(), warp.block().number(), origin.thread));
  Finding finding{
      kind::uninitialized_read,
      "read of a part of " + describe_region(region) + " that nothing has written",
      region.kind == Region::shared
          ? "Shared memory starts out holding garbage in every block. Write each slot that is read, also from threads "
            "that have no data."
          : "Fresh memory holds garbage, not zeros. Copy or set all of it first, and give the size in bytes.",
      {at_site(launch_, origin.site, note)}};
  const Location used = at_site(launch_, use, "the value is used here");
  if (used.line != finding.locations[0].line) finding.locations.push_back(used);
  add_history(finding, region);
  finding.region = &region;
  finding.first_step = launch_.steps;
  findings_.emplace(origin.site, std::move(finding));
}

std::vector<Finding> InitialisationCheck::findings() const {
  std::vector<Finding> all;
  all.reserve(findings_.size());
  for (const auto& [site, finding] : findings_) all.push_back(finding);
  return all;
}

}  // namespace cudalab::checks
