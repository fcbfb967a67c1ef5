#include "speed/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "speed/prediction.hpp"
#include "speed/terminal.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/cards.hpp"

namespace cudalab::speed {
namespace {

std::string id_of(const TimedAnswer& answer) {
  return answer.task.id() + (answer.name.empty() ? "" : "/" + answer.name);
}

}  // namespace

BenchSession::Entrant BenchSession::enter(TimedAnswer answer) {
  if (answer.why_not.empty()) answer.why_not = toolchain::why_too_old(toolchain_, answer.task.oldest_card, card_);
  if (!answer.why_not.empty()) return {std::move(answer)};
  // As on that card itself, the answer is built for it.
  if (!toolchain_.gpu) answer.task.card = card_;
  const auto make = [this, answer] {
    return build_answer(toolchain_, answer.task, answer.sources, root_ / "tests" / answer.task.lab);
  };
  const Build* build = plan_build(make, contains(answer.sources.front().text, "<thrust/"));
  return {std::move(answer), build};
}

void BenchSession::add(const Challenge& challenge, std::vector<TimedAnswer> rungs, TimedAnswer answer) {
  Contest& contest = contests_.emplace_back(Contest{challenge});
  const bool can_run = toolchain::why_too_old(toolchain_, challenge.task.oldest_card, card_).empty();
  if (can_run && (!rungs.empty() || answer.why_not.empty())) {
    if (toolchain_.gpu)
      contest.peer = plan_build([this, challenge] { return build_peer(toolchain_, challenge); }, true);
    contest.program = plan_build([this, challenge] { return build_program(toolchain_, challenge); });
  }
  for (TimedAnswer& rung : rungs) contest.entrants.push_back(enter(std::move(rung)));
  contest.entrants.push_back(enter(std::move(answer)));
}

void BenchSession::add(const Experiment& experiment, const std::vector<TimedAnswer>& answers) {
  Study& study = studies_.emplace_back(Study{experiment});
  if (experiment.needs_gpu() && !toolchain_.gpu) return;
  for (const TimedAnswer& answer : answers) {
    if (std::ranges::count(experiment.tasks, experiment.name_for(answer.task)) > 0)
      study.entrants.push_back(enter(answer));
    for (const Variant& variant : experiment.variants) {
      if (variant.task == answer.task.name) study.entrants.push_back(enter(make_variant(answer, variant)));
    }
  }
  const auto can_run = [](const Entrant& entrant) { return entrant.build != nullptr; };
  if (!study.entrants.empty() && std::ranges::none_of(study.entrants, can_run)) return;
  study.program = plan_build([this, experiment] { return build_program(toolchain_, experiment); });
}

void BenchSession::build(const std::function<void(std::size_t, std::size_t)>& show_progress) {
  // CUB and Thrust take five times as long as the rest, so they start first.
  std::vector<Build*> queue;
  for (Build& build : builds_) queue.insert(build.is_slow ? queue.begin() : queue.end(), &build);
  const auto build_one = [&](std::size_t index) {
    try {
      queue[index]->built = queue[index]->make();
    } catch (const std::exception& error) {
      queue[index]->fault = error.what();
    }
  };
  show_progress(0, builds_.size());
  run_in_parallel(builds_.size(), usable_cores(), build_one,
                  [&](std::size_t index) { show_progress(index + 1, builds_.size()); });
}

const Built& BenchSession::built(const Build* build) {
  if (!build->fault.empty()) throw SetupError(build->fault);
  return build->built;
}

std::string BenchSession::omit(const std::string& id, const std::string& why, const report::Style& style) {
  return render_omission(results.not_timed.emplace_back(Omission{id, why}), style);
}

std::string BenchSession::omit(const std::string& id, const Judgement& judgement, const report::Style& style) {
  (judgement.status == grader::BonusStatus::refused ? an_answer_failed : course_is_faulty) = true;
  return omit(id, judgement.why, style);
}

std::string BenchSession::time(const Contest& contest, const Entrant& entrant, const report::Style& style) {
  const TimedAnswer& answer = entrant.answer;
  Judgement judgement = time_answer(toolchain_, contest.challenge, {built(contest.program), built(contest.peer)},
                                    built(entrant.build), answer.name.empty());
  if (judgement.status != grader::BonusStatus::timed) return omit(id_of(answer), judgement, style);
  Timing& round = judgement.timings.front();
  round.rung = answer.name;
  (answer.name.empty() ? results.results : results.rungs).push_back(round);
  if (!answer.name.empty()) return render_timing(round, style);

  results.awkward.push_back(judgement.timings.back());
  std::string text =
      render_timing(round, style) + render_awkward(results.awkward.back(), *results.rate_kept(round.task), style);
  if (!contest.challenge.tiers.empty())
    text += render_prospect(bonus_for(contest.challenge, judgement), answer.full_marks, style);
  return text + sweep(contest, entrant, style);
}

std::string BenchSession::sweep(const Contest& contest, const Entrant& entrant, const report::Style& style) {
  if (!sweeps) return "";
  const Challenge& challenge = contest.challenge;
  const std::string id = challenge.task.id() + "/sweep";
  if (challenge.sweep.empty()) return omit(id, "this challenge has no sweep", style);
  if (!toolchain_.gpu) {
    std::vector<std::string> shapes(challenge.sweep.size());
    std::ranges::transform(challenge.sweep, shapes.begin(), &SweepPoint::shape);
    return omit(id,
                fmt::format("a sweep needs a GPU. Without one, only the time for {} is predicted. A GPU would also "
                            "time: {}",
                            challenge.describe(challenge.size), join(shapes, "; ")),
                style);
  }

  const SweepJudgement found =
      time_sweep(toolchain_, challenge, {built(contest.program), built(contest.peer)}, built(entrant.build));
  std::string text;
  for (const Timing& timing : found.timings) text += render_sweep_point(results.sweep.emplace_back(timing));
  if (!found.too_large.empty())
    text += omit(id, "the GPU has too little free memory for " + join(found.too_large, "; "), style);
  if (!found.disturbed.empty())
    text += omit(id, "another program seemed to be using the GPU during " + join(found.disturbed, "; "), style);
  if (found.fault) return text + omit(id, *found.fault, style);
  const std::optional<SpeedRange> range = results.speed_range(challenge.task.id());
  return range ? text + render_speed_range(*range, style) : text;
}

std::string BenchSession::predict(const Contest& contest, const Entrant& entrant, const report::Style& style) {
  const TimedAnswer& answer = entrant.answer;
  Forecast forecast =
      predict_answer(toolchain_, contest.challenge, built(contest.program), built(entrant.build), card_);
  if (forecast.fault) return omit(id_of(answer), *forecast.fault, style);
  forecast.counted.rung = answer.name;
  results.counts.push_back(forecast.counted);
  forecast.predicted.rung = answer.name;
  std::string row = render_predicted(results.predicted.emplace_back(forecast.predicted), style);
  if (!answer.name.empty()) return row;
  row += render_outlook(outlook_of(contest.challenge, forecast.predicted), answer.full_marks, style);
  return row + sweep(contest, entrant, style);
}

std::string BenchSession::conduct(const Study& study, const report::Style& style) {
  const Experiment& experiment = study.experiment;
  if (experiment.needs_gpu() && !toolchain_.gpu) return omit(experiment.id(), "this experiment needs a GPU", style);
  if (study.program == nullptr) {
    return omit(experiment.id(), fmt::format("this experiment waits for {}", study.entrants.front().answer.task.id()),
                style);
  }
  if (const std::string& lacks = built(study.program).lacks; !lacks.empty()) {
    return omit(experiment.id(), fmt::format("this experiment needs the library {}", lacks), style);
  }

  std::map<std::string, Built> answers;
  std::vector<std::string> left_out;
  for (const auto& [answer, build] : study.entrants) {
    if (build != nullptr && !built(build).error) {
      answers[answer.name.empty() ? experiment.name_for(answer.task) : answer.name] = built(build);
      continue;
    }
    const std::string note = fmt::format("{} is left out: {}.", answer.task.id(),
                                         build == nullptr ? answer.why_not : "it does not build for timing");
    if (std::ranges::count(left_out, note) == 0) left_out.push_back(note);
  }
  const Log log = run_experiment(toolchain_, built(study.program), answers);
  an_answer_failed = an_answer_failed || log.first("wrong") != nullptr || !log.why_unfinished().empty();
  ExperimentResult& result = results.experiments.emplace_back(read_points(experiment, log));
  result.notes.insert(result.notes.end(), left_out.begin(), left_out.end());
  return render_experiment(result, style);
}

void BenchSession::run(const report::Style& style) {
  const auto show = [&](const std::string& id, const std::function<std::string()>& work) {
    try {
      fmt::print("{}", work());
    } catch (const SetupError& error) {
      fmt::print("{}", omit(id, Judgement{grader::BonusStatus::not_run, error.what()}, style));
    }
  };
  if (std::ranges::any_of(contests_, [](const Contest& contest) { return contest.program != nullptr; })) {
    fmt::print("{}", toolchain_.gpu ? timing_header(style) : predicted_header(style));
  }
  for (const Contest& contest : contests_) {
    for (const Entrant& entrant : contest.entrants) {
      show(id_of(entrant.answer), [&] {
        if (entrant.build == nullptr) return omit(id_of(entrant.answer), entrant.answer.why_not, style);
        return toolchain_.gpu ? time(contest, entrant, style) : predict(contest, entrant, style);
      });
    }
  }
  if (!results.counts.empty()) fmt::print("\nWhat the simulator counted at a small size:\n{}", counts_header(style));
  for (const Counted& counted : results.counts) fmt::print("{}", render_counted(counted, style));
  if (!contests_.empty() && !studies_.empty()) fmt::print("\n");
  for (const Study& study : studies_) show(study.experiment.id(), [&] { return conduct(study, style); });
}

}  // namespace cudalab::speed
