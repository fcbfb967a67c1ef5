#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "simulator/checks/finding.hpp"
#include "simulator/checks/footprint.hpp"
#include "simulator/machine/memory.hpp"
#include "simulator/runtime/timeline.hpp"

namespace cudalab::runtime {

/// A launch, copy or fill, and the memory that it uses.
struct Work {
  std::string description;  ///< as in "kernel `scale`"
  machine::HostSite site = 0;
  checks::Footprint footprint;
  StreamId stream = 0;
  std::uint64_t number = 0;
  const char* deed = nullptr;  ///< "allocates" or "frees", for what counts as a write but keeps no engine busy
  GraphLaunch graph_launch{};
};

/// The work that the host has not yet waited for. Finds other streams, and the host itself, using its memory.
/// The host is caught by protecting the managed and pinned pages that such work uses.
class PendingWork {
 public:
  explicit PendingWork(machine::Memory& memory) : memory_(memory) {}

  /// `before` is what the new work is ordered after.
  std::optional<checks::Finding> add(Work work, const VectorClock& before);
  /// The same check, for work that nothing can conflict with later. Its ranges must be normalised.
  std::optional<checks::Finding> check(const Work& work, const VectorClock& before) const;
  /// `early` is what a kernel uses while the stream's previous work may still be running.
  std::optional<checks::Finding> check_early_start(Work early, const Stream& stream) const;
  void retire(const VectorClock& host);
  void forget(const machine::Region& region);
  /// Whether any of it comes before this point.
  bool holds_up(const VectorClock& clock) const;
  /// Whether no launch, copy or fill is left.
  bool empty() const;

  void protect();
  void unprotect();
  bool protects(const machine::Region& region) const { return protected_.contains(region.base); }
  /// The host has touched a protected page. Opens it, so that the access can be tried again.
  std::optional<checks::Finding> host_touched(const machine::Region& region, machine::Address address,
                                              machine::HostSite site);

 private:
  struct Protection {
    machine::Address low = UINT64_MAX;
    machine::Address high = 0;
    bool written = false;
  };

  checks::Finding conflict(const Work& earlier, const Work& later, machine::Address base, bool earlier_writes,
                           bool later_writes) const;

  machine::Memory& memory_;
  std::deque<Work> pending_;
  std::map<machine::Address, Protection> protected_;
  std::set<machine::Address> readable_pages_;
};

}  // namespace cudalab::runtime
