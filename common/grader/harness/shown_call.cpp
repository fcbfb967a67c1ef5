#include "grader/harness/session.hpp"

namespace cudalab::inline harness {

void offer_latest_call() {
  Session& state = session();
  if (!state.job.pictures || state.repetition || !state.latest || !state.latest->run.simulation ||
      state.latest->run.simulation->calls.empty())
    return;
  const grader::TestRecord& test = state.test;
  const LatestCall& call = *state.latest;

  // The call behind the first message is shown. With no message, one that shows the technique, or else the largest.
  enum Interest { passed, shows_technique, lost_points, lost_everything };
  Interest interest = test.part == course::Part::technique ? shows_technique : passed;
  if (test.failure || !call.findings.empty()) interest = lost_points;
  if (test.failure && test.part == course::Part::ordinary) interest = lost_everything;
  const std::uint64_t size = call.run.simulation->totals.warp_instructions;
  const ShownCallRank rank = {interest, interest >= lost_points ? 0 : size + 1};
  const bool outranks_own_findings = test.failure && state.shown_test == test.name;
  if (rank <= state.shown_rank && !outranks_own_findings) return;

  state.shown_rank = rank;
  state.shown_test = test.name;
  state.verdict.shown_call = call.description;
  state.verdict.shown_report = to_json_text(*call.run.simulation);
}

}  // namespace cudalab::inline harness
