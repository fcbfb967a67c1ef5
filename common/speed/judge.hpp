#pragma once

#include "grader/result.hpp"
#include "speed/log.hpp"
#include "speed/results.hpp"

/// \file
/// From a timing program's log to times and bonus points. Nothing here needs a GPU.

namespace cudalab::speed {

struct Judgement {
  /// `refused` is the answer's doing, and `not_run` is the machine's or the course's.
  grader::BonusStatus status = grader::BonusStatus::not_run;
  std::string why{};              ///< Why there are no times or, if there are, why they cannot earn points.
  std::vector<Timing> timings{};  ///< At the round size, and then at the awkward one.
};

/// For a log with a wrong output, a library's kernels or no proper end. Nothing if it has none of those.
std::optional<Judgement> find_fault(const Log& log);

Judgement judge(const Challenge& challenge, const Log& log);

/// A sweep earns no points, so the times of the points before a wrong one are kept.
struct SweepJudgement {
  std::vector<Timing> timings{};
  std::vector<std::string> too_large{};  ///< The shapes that do not fit in the card's memory.
  std::vector<std::string> disturbed{};  ///< The shapes whose runs took turns with another program's.
  std::optional<Judgement> fault{};
};

SweepJudgement judge_sweep(const Challenge& challenge, const Log& log);

grader::Bonus bonus_for(const Challenge& challenge, const Judgement& judgement);

ExperimentResult read_points(const Experiment& experiment, const Log& log);

}  // namespace cudalab::speed
