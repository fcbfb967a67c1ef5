#include "simulator/checks/examiner.hpp"

#include <algorithm>

#include "simulator/checks/provenance.hpp"
#include "simulator/checks/undo_log.hpp"

namespace cudalab::checks {
namespace {

/// The start of a launch is replayed even without a suspect, to find mistakes that the optimiser erased.
constexpr std::uint64_t kProbeSteps = 20'000;
constexpr std::uint64_t kProbeStepsPerKernel = 400'000;

/// Unoptimised code runs many more instructions.
constexpr std::uint64_t kReplaySlowdown = 100;
constexpr std::uint64_t kReplaySpareSteps = 1'000'000;
constexpr std::uint64_t kStepsBeforeSecondThoughts = 4'000'000;

/// After this many replays have cleared a kernel, its suspects are taken to be the optimiser's.
constexpr unsigned kMostRefutations = 16;

bool is_limit_of_replay(const Finding& finding) {
  return finding.kind == kind::endless_loop || finding.kind == kind::unsupported;
}

bool worth_replaying(const ReplayPolicy& policy, const Verdict& verdict) {
  if (verdict.findings.empty() || is_limit_of_replay(verdict.findings[0])) return false;
  return verdict.findings[0].fatal || (policy.replays_suspects && !policy.confirmed.contains(verdict.findings[0].kind));
}

bool is_quiet(const Verdict& verdict) { return verdict.findings.empty() && verdict.notes.empty(); }

}  // namespace

ReplayPolicy Examiner::policy_for(const LaunchRequest& request) {
  const History& history = histories_[&request.kernel];
  return {request.unoptimised != nullptr && !replay_all_ && history.probe_steps < kProbeStepsPerKernel,
          history.refutations < kMostRefutations, history.confirmed};
}

bool Examiner::would_judge_alike(const LaunchRequest& request, const LaunchResult& earlier) {
  return !earlier.policy || *earlier.policy == policy_for(request);
}

void Examiner::count_repeat(const LaunchRequest& request, const LaunchResult& earlier) {
  History& history = histories_[&request.kernel];
  if (policy_for(request).probes) history.probe_steps += kProbeSteps;
  history.refutations += earlier.refuted;
}

Verdict Examiner::replay(const LaunchRequest& request, std::uint64_t most_steps) {
  machine::LaunchLimits limits = request.limits;
  limits.steps = limits.block_steps = most_steps;
  machine::Launch launch(*request.unoptimised, memory_, request.shape, request.parameters, limits);
  UndoLog undo_log(memory_, written_);
  launch.attach(undo_log);
  Inspection inspection(launch, written_, Build::as_written, is_intended);
  for (machine::Observer* observer : request.observers) launch.attach(*observer, false);
  launch.run();
  Verdict verdict = inspection.verdict();
  undo_log.discard();
  std::erase_if(verdict.findings, is_limit_of_replay);
  for (Finding& finding : verdict.findings) finding.confirmed = true;
  return verdict;
}

std::optional<Verdict> Examiner::probe(const LaunchRequest& request) {
  if (!policy_for(request).probes) return std::nullopt;
  histories_[&request.kernel].probe_steps += kProbeSteps;
  return replay(request, kProbeSteps);
}

/// Fills in all of `result` but its findings and error.
Verdict Examiner::run_optimised(const LaunchRequest& request, UndoLog& undo_log, std::vector<Counts>& counts_by_site,
                                LaunchResult& result) {
  machine::Launch launch(request.kernel, memory_, request.shape, request.parameters, request.limits);
  launch.attach(undo_log, request.unoptimised != nullptr);
  Inspection inspection(launch, written_, Build::optimised, is_intended);
  for (machine::Observer* observer : request.observers) launch.attach(*observer, false);
  Counters counters(launch, counts_by_site);
  launch.attach(counters);
  FootprintRecorder footprint(request.several_streams);
  launch.attach(footprint);
  EarlyFootprintRecorder early_footprint;
  if (request.shape.starts_early) launch.attach(early_footprint);
  std::optional<Sampler> sampler;
  if (request.samples != nullptr) sampler.emplace(launch, *request.samples);
  if (request.provenance != nullptr) {
    request.provenance->on_launch_begin(launch);
    launch.attach(*request.provenance);
  }
  if (request.timing != nullptr) launch.attach(*(launch.step_observer = request.timing));
  launch.run();
  if (request.provenance != nullptr) request.provenance->on_launch_end();
  if (sampler) sampler->finish();
  counters.finish();
  Verdict verdict = inspection.verdict();
  result = {{}, {},           std::move(launch.output), std::move(launch.assertions),   footprint.take(),
            {}, launch.steps, counters.storing_threads, counters.most_stores_by_a_warp, launch.free_heap_bytes};
  result.early_footprint = early_footprint.take();
  result.printing_threads = counters.printing_threads;
  for (const auto& [region, traffic] : counters.traffic) {
    result.traffic[region->base] = traffic;
    region->version += traffic.bytes_written > 0;
  }
  return verdict;
}

/// Puts the unoptimised kernel's findings in the verdict. `second_opinion` is the probe's, and may already suffice.
void Examiner::take_second_opinion(const LaunchRequest& request, UndoLog& undo_log, std::uint64_t steps,
                                   std::optional<Verdict> second_opinion, Verdict& verdict) {
  const bool probed_in_full = second_opinion && !second_opinion->halted;
  const ReplayPolicy policy = policy_for(request);
  const bool suspected =
      worth_replaying(policy, verdict) || (second_opinion && worth_replaying(policy, *second_opinion));
  const bool never_ends = verdict.fatal && is_limit_of_replay(*verdict.fatal);
  if (!probed_in_full && (suspected || (replay_all_ && !never_ends))) {
    const std::uint64_t enough = never_ends ? kStepsBeforeSecondThoughts : steps * kReplaySlowdown + kReplaySpareSteps;
    undo_log.swap();
    // A mistake that shows at all usually shows early.
    second_opinion = replay(request, std::min(enough, kStepsBeforeSecondThoughts));
    if (second_opinion->halted && second_opinion->findings.empty() && enough > kStepsBeforeSecondThoughts) {
      second_opinion = replay(request, enough);
    }
    undo_log.swap();
  }
  if (second_opinion && (!second_opinion->halted || verdict.notes.empty())) verdict.notes = second_opinion->notes;
  History& history = histories_[&request.kernel];
  if (second_opinion && !second_opinion->findings.empty()) {
    verdict.findings = std::move(second_opinion->findings);
    history.confirmed.insert(verdict.findings[0].kind);
  } else {
    history.refutations += suspected;
    verdict.findings.clear();
    if (verdict.fatal) verdict.findings.push_back(*verdict.fatal);
  }
}

LaunchResult Examiner::run(const LaunchRequest& request, std::vector<Counts>& counts_by_site) {
  ReplayPolicy policy = policy_for(request);
  const unsigned refutations = histories_[&request.kernel].refutations;
  std::optional<Verdict> probed = probe(request);
  LaunchResult result;
  UndoLog undo_log(memory_, written_);
  Verdict verdict = run_optimised(request, undo_log, counts_by_site, result);
  if (!is_quiet(verdict) || (probed && !is_quiet(*probed))) result.policy = std::move(policy);
  if (request.unoptimised != nullptr) take_second_opinion(request, undo_log, result.steps, std::move(probed), verdict);
  undo_log.commit();
  result.refuted = histories_[&request.kernel].refutations > refutations;

  result.findings = std::move(verdict.findings);
  result.notes = std::move(verdict.notes);
  if (verdict.fatal) result.error = verdict.fatal->error;
  for (Finding& finding : result.findings) {
    finding.fatal = verdict.fatal.has_value();
    finding.error = result.error;
    finding.kernel = request.kernel.name;
  }
  return result;
}

}  // namespace cudalab::checks
