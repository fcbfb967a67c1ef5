#include "speed/bonus.hpp"

#include <fmt/format.h>

#include <future>

#include "speed/prediction.hpp"
#include "support/text.hpp"
#include "toolchain/cards.hpp"

namespace cudalab::speed {
namespace {

Judgement time_for_points(const grader::Grading& grading, const Challenge& challenge,
                          const std::vector<toolchain::Source>& sources, const grader::TaskResult& result) {
  if (!grading.toolchain.gpu) {
    return {
        grader::BonusStatus::not_run,
        fmt::format("speed is timed on a GPU, and none was used. `./cudalab bench {}` predicts it", result.task.id())};
  }
  if (const std::string why = toolchain::why_too_old(grading.toolchain, result.task.oldest_card); !why.empty())
    return {grader::BonusStatus::not_run, why};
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

void predict_speed(const grader::Grading& grading, const std::vector<toolchain::Source>& sources,
                   grader::TaskResult& result) {
  if (grading.toolchain.gpu || result.status != grader::Status::passed) return;
  const auto give_up = [&](const std::string& why) {
    result.outlook = {.card = reference_card, .summary = "The speed cannot be predicted: " + why + "."};
  };
  try {
    const std::optional<Challenge> challenge = read_challenge(grading.root, result.task);
    if (!challenge) return;
    std::future<Built> program =
        std::async(std::launch::async, [&] { return build_program(grading.toolchain, *challenge); });
    course::Task task = result.task;
    task.card = reference_card;
    const Built answer = build_answer(grading.toolchain, task, sources, grading.root / "tests" / task.lab);
    const Forecast forecast = predict_answer(grading.toolchain, *challenge, program.get(), answer, reference_card);
    if (forecast.fault) return give_up(forecast.fault->why);
    result.outlook = outlook_of(*challenge, forecast.predicted);
  } catch (const std::exception& fault) {
    give_up("the course is at fault: " + printable(fault.what()));
  }
}

}  // namespace cudalab::speed
