#include "speed/bonus.hpp"

#include <fmt/format.h>

#include "speed/runs.hpp"
#include "support/text.hpp"

namespace cudalab::speed {
namespace {

Judgement time_for_points(const grader::Grading& grading, const Challenge& challenge,
                          const std::vector<toolchain::Source>& sources, const grader::TaskResult& result) {
  if (!grading.toolchain.gpu) return {grader::BonusStatus::not_run, "speed is timed on a GPU, and none was used"};
  if (!result.has_mark()) return {grader::BonusStatus::not_run, "the answer has no mark"};
  if (result.status != grader::Status::passed)
    return {grader::BonusStatus::refused, "only an answer with full marks is timed"};
  if (result.gpu == grader::GpuVerdict::disagrees)
    return {grader::BonusStatus::refused, "the answer is wrong on the GPU"};

  const Built peer = build_peer(grading.toolchain, challenge);
  if (!peer.lacks.empty()) {
    return {grader::BonusStatus::not_run,
            fmt::format("{} is not installed, so there is nothing to compare with", challenge.peer)};
  }
  const Rig rig{build_program(grading.toolchain, challenge), peer};

  const toolchain::PrivateToolchain toolchain(grading.toolchain);
  const Built answer = build_answer(*toolchain, result.task, sources, grading.root / "tests" / result.task.lab);
  return time_answer(*toolchain, challenge, rig, answer, true);
}

}  // namespace

void award_speed_bonus(const grader::Grading& grading, const std::vector<toolchain::Source>& sources,
                       grader::TaskResult& result) {
  std::optional<Challenge> challenge;
  try {
    challenge = read_challenge(grading.root, result.task);
    if (!challenge || challenge->tiers.empty()) return;
    result.bonus = bonus_for(*challenge, time_for_points(grading, *challenge, sources, result));
  } catch (const std::exception& fault) {
    result.bonus = {.max_points = challenge ? challenge->max_points() : 0,
                    .summary = "the course is at fault: " + printable(fault.what())};
  }
}

}  // namespace cudalab::speed
