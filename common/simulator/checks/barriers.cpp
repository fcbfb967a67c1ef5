#include "simulator/checks/barriers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/checks/describe.hpp"

namespace cudalab::checks {
namespace {

using machine::Control;
using machine::LaneMask;
using machine::Site;
using machine::Waiter;
using machine::Warp;

constexpr const char* kSameBarrier =
    "Every thread of the block must reach the same __syncthreads(). Move it out of the branch or loop that only some "
    "threads run.";
constexpr const char* kRightMask =
    "The mask must name exactly the lanes that make the call. Let the whole warp call it, or get the mask from "
    "__ballot_sync.";

bool reaches(const machine::Function& function, std::uint32_t from, std::uint32_t to) {
  std::vector<bool> seen(function.code.size());
  for (std::vector<std::uint32_t> pending{from}; !pending.empty();) {
    const machine::Instruction& instruction = function.code[pending.back()];
    pending.pop_back();
    const auto visit = [&](std::uint32_t pc) {
      if (pc < seen.size() && !seen[pc]) pending.push_back(pc), seen[pc] = true;
    };
    if (instruction.control == Control::next || instruction.guard != machine::kNoSlot) visit(instruction.pc + 1);
    if (instruction.control == Control::jump) visit(static_cast<std::uint32_t>(instruction.immediate));
    if (instruction.control == Control::jump_table)
      std::ranges::for_each(function.jump_tables[instruction.immediate], visit);
  }
  return seen[to];
}

/// From the kernel's own code inwards.
std::vector<Site> call_chain(const machine::Sites& sites, Site site) {
  std::vector<Site> chain;
  for (; site != machine::kNoSite; site = sites.caller(site)) chain.insert(chain.begin(), site);
  return chain;
}

}  // namespace

void BarrierCheck::on_block_begin(const machine::Block& block) {
  block_slots_.resize(std::max<std::size_t>(block_slots_.size(), block.block_slot() + 1));
  WarpState fresh;
  fresh.last_access.fill(machine::kNoSite);
  block_slots_[block.block_slot()].assign(block.warps().size(), fresh);
}

void BarrierCheck::on_access(const machine::Access& access) {
  auto& last_access = state_of(*access.warp).last_access;
  const Site site = access.site;
  if (access.lanes == machine::kAllLanes) return last_access.fill(site);
  for (const unsigned lane : machine::EachLane{access.lanes}) last_access[lane] = site;
}

/// Whether the access follows the barrier in the code, and cannot lead back to it.
bool BarrierCheck::lies_beyond(Site access, Site barrier) {
  const auto [known, is_new] = beyond_.try_emplace({access, barrier}, false);
  if (!is_new) return known->second;
  const machine::Sites& sites = launch_.kernel().sites;
  const auto accesses = call_chain(sites, access);
  const auto barriers = call_chain(sites, barrier);
  for (std::size_t depth = 0; depth < std::min(accesses.size(), barriers.size()); ++depth) {
    const machine::Function& function = sites.function(accesses[depth]);
    if (&function != &sites.function(barriers[depth])) return false;
    const std::uint32_t access_pc = sites.instruction(accesses[depth]).pc;
    const std::uint32_t barrier_pc = sites.instruction(barriers[depth]).pc;
    if (reaches(function, access_pc, barrier_pc)) return false;
    if (access_pc != barrier_pc) return known->second = reaches(function, barrier_pc, access_pc);
  }
  return false;
}

void BarrierCheck::check_leavers(const Warp& warp, LaneMask leavers, const Waiter& waiter) {
  for (const unsigned lane : machine::EachLane{leavers}) {
    const Site access = state_of(warp).last_access[lane];
    if (access == machine::kNoSite || !lies_beyond(access, waiter.site)) continue;
    return report(waiter,
                  waiter.at_barrier ? "some threads skip a barrier and work on"
                                    : "a warp mask names lanes that skip the call and work on",
                  waiter.at_barrier ? kSameBarrier : kRightMask,
                  {at_site(launch_, access, describe_thread(warp, lane) + " skipped it and went on to this")});
  }
}

void BarrierCheck::on_barrier(const machine::Block& block, std::span<const Waiter> waiters) {
  if (waiters.empty() || !waiters.front().whole_block || !findings_.empty()) return;
  on_stuck(block, waiters);
  for (const Warp& warp : block.warps()) {
    const LaneMask gone = warp.existing() & ~warp.live();
    check_leavers(warp, gone & ~std::exchange(state_of(warp).examined, gone), waiters.front());
  }
}

void BarrierCheck::on_collective(const Warp& warp, Site site, LaneMask lanes, LaneMask members, bool) {
  if (findings_.empty())
    check_leavers(warp, members & warp.existing() & ~warp.live(), {&warp, lanes, site, false, false});
}

void BarrierCheck::on_mask_without_caller(const Warp& warp, Site site, unsigned lane, LaneMask members) {
  report({&warp, machine::kLaneBit[lane], site, false, false},
         fmt::format("lane {} makes a warp-wide call whose mask, {:#010x}, leaves it out", lane, members), kRightMask,
         {});
}

/// Reports waiters that are not all at one place.
void BarrierCheck::on_stuck(const machine::Block&, std::span<const Waiter> waiters) {
  const auto collective = std::ranges::find(waiters, false, &Waiter::at_barrier);
  const bool in_warp = collective != waiters.end();
  const Waiter& first = in_warp ? *collective : waiters.front();
  const auto other = std::ranges::find_if(waiters, [&](const Waiter& waiter) {
    return waiter.site != first.site && (!in_warp || waiter.warp == first.warp);
  });
  std::vector<Location> others;
  if (other != waiters.end()) {
    others.push_back(at_site(launch_, other->site,
                             describe_thread(*other->warp, machine::first_lane(other->lanes)) + " waits here instead"));
  }
  if (in_warp) return report(first, "a warp mask names lanes that never make the call", kRightMask, std::move(others));
  if (!others.empty() && first.whole_block)
    report(first, "the threads of a block wait at different barriers", kSameBarrier, std::move(others));
}

void BarrierCheck::report(const Waiter& waiter, std::string message, std::string explanation,
                          std::vector<Location> others) {
  if (!findings_.empty()) return;
  others.insert(
      others.begin(),
      at_site(launch_, waiter.site, describe_thread(*waiter.warp, machine::first_lane(waiter.lanes)) + " waits here"));
  // A library's own warp tricks are its business, but its block barriers bind the caller like any other.
  if (!waiter.at_barrier && launch_.kernel().sites.line(waiter.site).in_library) return;
  if (!launch_.kernel().in_library)
    findings_.push_back({kind::barrier_divergence, std::move(message), std::move(explanation), std::move(others)});
}

}  // namespace cudalab::checks
