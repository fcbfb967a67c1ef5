#include "simulator/runtime/pending_work.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "simulator/checks/describe.hpp"

namespace cudalab::runtime {
namespace {

using checks::Finding;
using checks::RegionUse;
using machine::Address;

/// Older work is forgotten, which can hide a mistake but never invent one.
constexpr std::size_t kMostPending = 128;

Address page_of(Address address) { return address & ~static_cast<Address>(getpagesize() - 1); }

void set_access(Address low, Address high, int access) {
  mprotect(std::bit_cast<void*>(page_of(low)), high - page_of(low), access);
}

bool overwrites(const RegionUse& writer, const RegionUse& other) {
  return writer.writes.shared_with(other.reads) || writer.atomics.shared_with(other.reads) ||
         writer.writes.shared_with(other.writes) || writer.writes.shared_with(other.atomics) ||
         writer.atomics.shared_with(other.writes);
}

const char* verb(const Work& work, bool writes) {
  return work.deed != nullptr ? work.deed : writes ? "writes" : "reads";
}

/// The line of work in a graph is the one that added its node.
void add_graph_launch(Finding& finding, const Work& work) {
  if (work.graph_launch.number == 0) return;
  finding.locations.push_back(
      checks::at_host(work.graph_launch.site, fmt::format("the graph with {} is launched here", work.description)));
}

}  // namespace

Finding PendingWork::conflict(const Work& earlier, const Work& later, Address base, bool earlier_writes,
                              bool later_writes) const {
  const std::string what = checks::describe_region(memory_.regions().at(base));
  if (earlier.graph_launch.number != 0 && earlier.graph_launch.number == later.graph_launch.number) {
    return {kind::missing_sync,
            "missing edge: two nodes of a graph use " + what + ", and neither depends on the other",
            "Nodes with no path of edges between them may run in any order. Add one to the other's dependencies. In a "
            "stream capture, record an event after the first and make the second one's stream wait for it.",
            {checks::at_host(earlier.site, fmt::format("{} {} it", earlier.description, verb(earlier, earlier_writes))),
             checks::at_host(later.site, fmt::format("{} {} it, with no edge between them", later.description,
                                                     verb(later, later_writes)))}};
  }
  Finding finding{
      kind::missing_sync,
      "two streams use " + what + " with no synchronization between them",
      "Work in different streams may run in any order. Put both in one stream, or record an event after the first "
      "and make the second stream wait for it.",
      {checks::at_host(earlier.site, fmt::format("{} {} it", earlier.description, verb(earlier, earlier_writes))),
       checks::at_host(later.site,
                       fmt::format("{} {} it, in another stream", later.description, verb(later, later_writes)))}};
  add_graph_launch(finding, earlier);
  add_graph_launch(finding, later);
  return finding;
}

std::optional<Finding> PendingWork::check(const Work& work, const VectorClock& before) const {
  for (const auto& [base, use] : work.footprint) {
    for (const Work& earlier : pending_) {
      const auto other = earlier.footprint.find(base);
      if (other == earlier.footprint.end() || before.follows(earlier.stream, earlier.number)) continue;
      const bool earlier_writes = overwrites(other->second, use);
      const bool later_writes = overwrites(use, other->second);
      if (earlier_writes || later_writes) return conflict(earlier, work, base, earlier_writes, later_writes);
    }
  }
  return std::nullopt;
}

std::optional<Finding> PendingWork::add(Work work, const VectorClock& before) {
  for (auto& [base, use] : work.footprint) use.normalise();
  std::optional<Finding> finding = check(work, before);
  // Whatever waits for the new work has waited for its twin too.
  std::erase_if(pending_,
                [&](const Work& old) { return old.stream == work.stream && old.footprint == work.footprint; });
  if (pending_.size() == kMostPending) pending_.pop_front();
  pending_.push_back(std::move(work));
  return finding;
}

std::optional<Finding> PendingWork::check_early_start(Work early, const Stream& stream) const {
  if (!stream.last_kernel) return std::nullopt;
  const auto earlier = std::ranges::find(pending_, *stream.last_kernel, &Work::number);
  if (earlier == pending_.end()) return std::nullopt;
  for (auto& [base, use] : early.footprint) {
    const auto other = earlier->footprint.find(base);
    if (other == earlier->footprint.end()) continue;
    use.normalise();
    // What the earlier kernel only reads, it may have read before it let this one start.
    if (!overwrites(other->second, use)) continue;
    return Finding{
        kind::missing_sync,
        fmt::format("{} uses {} before it waits for the previous kernel", early.description,
                    checks::describe_region(memory_.regions().at(base))),
        "With programmatic dependent launch, a kernel may start while the previous one still runs. Call "
        "cudaGridDependencySynchronize() before the first access to anything that the previous kernel writes.",
        {checks::at_host(earlier->site, earlier->description + " writes it"),
         checks::at_host(early.site, early.description + " may start early, and uses it")}};
  }
  return std::nullopt;
}

void PendingWork::retire(const VectorClock& host) {
  std::erase_if(pending_, [&](const Work& work) { return host.follows(work.stream, work.number); });
}

bool PendingWork::holds_up(const VectorClock& clock) const {
  return std::ranges::any_of(
      pending_, [&](const Work& work) { return work.deed == nullptr && clock.follows(work.stream, work.number); });
}

bool PendingWork::empty() const { return std::ranges::count(pending_, nullptr, &Work::deed) == 0; }

void PendingWork::forget(const machine::Region& region) {
  for (Work& work : pending_) work.footprint.erase(region.base);
}

void PendingWork::protect() {
  for (const Work& work : pending_) {
    for (const auto& [base, use] : work.footprint) {
      const machine::Region& region = memory_.regions().at(base);
      if (!region.is_host_visible() || region.storage.data() == nullptr)
        continue;  // registered pages are not ours alone
      for (const checks::Ranges* ranges : {&use.reads, &use.writes, &use.atomics}) {
        if (ranges->ranges().empty()) continue;
        Protection& pages = protected_[base];
        pages = {std::min(pages.low, ranges->ranges().front().low), std::max(pages.high, ranges->ranges().back().high),
                 pages.written || ranges != &use.reads};
      }
    }
  }
  for (const auto& [base, pages] : protected_) set_access(pages.low, pages.high, pages.written ? PROT_NONE : PROT_READ);
}

void PendingWork::unprotect() {
  for (const auto& [base, pages] : protected_) set_access(pages.low, pages.high, PROT_READ | PROT_WRITE);
  protected_.clear();
  readable_pages_.clear();
}

std::optional<Finding> PendingWork::host_touched(const machine::Region& region, Address address,
                                                 machine::HostSite site) {
  // A page is first opened for reading only; a second fault on it is then known to be a write.
  const bool is_write = !protected_.at(region.base).written || !readable_pages_.insert(page_of(address)).second;
  set_access(address, address + 1, is_write ? PROT_READ | PROT_WRITE : PROT_READ);
  for (auto work = pending_.rbegin(); work != pending_.rend(); ++work) {
    const auto use = work->footprint.find(region.base);
    if (use == work->footprint.end()) continue;
    const bool written =
        use->second.writes.overlaps(address, address + 1) || use->second.atomics.overlaps(address, address + 1);
    if (!written && !(is_write && use->second.reads.overlaps(address, address + 1))) continue;
    Finding finding{kind::missing_sync,
                    "the host uses " + checks::describe_region(region) + " that the device may still be using",
                    "A kernel launch or an asynchronous copy returns to the host before its work is done. Call "
                    "cudaDeviceSynchronize(), or wait for the stream, first.",
                    {checks::at_host(work->site, fmt::format("{} {} it", work->description, verb(*work, written))),
                     checks::at_host(site, fmt::format("the host {} it here, without waiting first",
                                                       is_write ? "writes" : "uses"))}};
    if (work->graph_launch.number != 0) {
      finding.explanation =
          "cudaGraphLaunch returns to the host before the graph's work is done. Wait for its stream first. If this "
          "code is a host node, it needs an edge to or from the other node.";
    }
    add_graph_launch(finding, *work);
    forget(region);
    unprotect();
    protect();
    return finding;
  }
  return std::nullopt;
}

}  // namespace cudalab::runtime
