#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "simulator/machine/observer.hpp"
#include "simulator/machine/warp.hpp"
#include "simulator/timing/trace.hpp"

namespace cudalab::timing {

/// A warp's loop that waits for other blocks. How often it polls depends on the order in which the simulator runs the
/// blocks, so only its last round counts.
class Spin {
 public:
  /// The warp has done something other than to poll.
  void end() { polls_.clear(); }

  /// If the warp has made this load before, that round was in vain: removes it from the trace, and returns its steps.
  std::uint64_t poll(const machine::Access& access, WarpTrace* trace) {
    const auto same = std::ranges::find_if(polls_, [&](const Poll& old) {
      return old.site == access.site && old.region == access.region && old.low <= access.low && access.high <= old.high;
    });
    const std::uint64_t steps = access.warp->steps() - idle_steps_;
    if (same == polls_.end()) {
      if (polls_.size() == kMostPolls) end();
      polls_.push_back({access.site, access.region, access.low, access.high, steps});
      if (trace != nullptr) polls_.back().mark = {trace->visits.size(), trace->requests.size(), trace->steps};
      return 0;
    }
    polls_.erase(same + 1, polls_.end());
    if (const std::optional<Mark>& mark = same->mark; mark && trace != nullptr) {
      trace->visits.resize(mark->visits);
      trace->requests.resize(mark->requests);
      trace->steps = mark->steps;
    }
    idle_steps_ += steps - same->steps;
    return steps - same->steps;
  }

 private:
  static constexpr std::size_t kMostPolls = 32;  ///< in one round

  struct Mark {
    std::size_t visits;
    std::size_t requests;
    std::uint64_t steps;
  };
  struct Poll {
    machine::Site site;
    const machine::Region* region;
    std::uint32_t low;
    std::uint32_t high;
    std::uint64_t steps;
    std::optional<Mark> mark{};
  };

  std::vector<Poll> polls_;
  std::uint64_t idle_steps_ = 0;
};

}  // namespace cudalab::timing
