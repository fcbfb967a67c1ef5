#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "simulator/checks/counters.hpp"
#include "simulator/checks/footprint.hpp"
#include "simulator/checks/inspection.hpp"
#include "simulator/checks/sampler.hpp"

namespace cudalab::checks {

class Provenance;
class UndoLog;

struct LaunchRequest {
  machine::Kernel& kernel;
  machine::Kernel* unoptimised;  ///< the same kernel built with -G; may be null
  machine::LaunchShape shape;
  std::span<const std::byte> parameters;
  machine::LaunchLimits limits;
  bool several_streams;
  Samples* samples = nullptr;  ///< added to, if given
  Provenance* provenance = nullptr;
  machine::Observer* timing = nullptr;
  std::vector<machine::Observer*> observers{};  ///< are told of all but accesses, in the launch and in its replays
};

/// What a kernel's earlier launches decide about the replays of its next one.
struct ReplayPolicy {
  bool probes = false;
  bool replays_suspects = false;
  std::set<std::string> confirmed;  ///< kinds that need no further replay

  bool operator==(const ReplayPolicy&) const = default;
};

struct LaunchResult {
  std::vector<Finding> findings;
  std::string error;  ///< the CUDA error that ended the kernel, by name
  std::string output;
  std::string assertions;
  Footprint footprint;
  std::map<machine::Address, Traffic> traffic;  ///< by the region's base address
  std::uint64_t steps = 0;
  std::uint64_t storing_threads = 0;
  std::uint64_t most_stores_by_a_warp = 0;
  std::uint64_t free_heap_bytes = 0;
  std::uint64_t printing_threads = 0;
  Footprint early_footprint{};  ///< before the wait for the previous kernel, if the launch starts early
  std::vector<Location> notes{};
  std::optional<ReplayPolicy> policy{};  ///< only if it may have decided the findings or the notes
  bool refuted = false;                  ///< a replay cleared a suspect
};

/// Runs launches under every check. Results and counts come from the optimised kernel. But the optimiser both invents
/// mistakes and erases them, so the findings come from a replay of the unoptimised one, on the memory as it was.
class Examiner {
 public:
  Examiner(machine::Memory& memory, bool replay_all) : memory_(memory), replay_all_(replay_all) {}

  /// Adds the launch's counts to `counts_by_site`.
  LaunchResult run(const LaunchRequest& request, std::vector<Counts>& counts_by_site);

  /// Whether the launch that gave `earlier` would get the same findings now, on the same memory.
  bool would_judge_alike(const LaunchRequest& request, const LaunchResult& earlier);
  /// Has the effect on later replays that running that launch again would have.
  void count_repeat(const LaunchRequest& request, const LaunchResult& earlier);

  WrittenMemory& written() { return written_; }

  IsIntended is_intended;

 private:
  struct History {
    std::uint64_t probe_steps = 0;
    unsigned refutations = 0;
    std::set<std::string> confirmed;
  };

  Verdict run_optimised(const LaunchRequest& request, UndoLog& undo_log, std::vector<Counts>& counts_by_site,
                        LaunchResult& result);
  void take_second_opinion(const LaunchRequest& request, UndoLog& undo_log, std::uint64_t steps,
                           std::optional<Verdict> second_opinion, Verdict& verdict);
  ReplayPolicy policy_for(const LaunchRequest& request);
  Verdict replay(const LaunchRequest& request, std::uint64_t most_steps);
  std::optional<Verdict> probe(const LaunchRequest& request);

  machine::Memory& memory_;
  bool replay_all_;
  WrittenMemory written_;
  std::map<const machine::Kernel*, History> histories_;
};

}  // namespace cudalab::checks
