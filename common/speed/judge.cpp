#include "speed/judge.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "support/text.hpp"

namespace cudalab::speed {
namespace {

struct Laps {
  std::vector<double> ms{};
  std::vector<double> late_ms{};
};

/// The runs at one size.
struct Round {
  double size = 0;
  double floor_ms = 0;
  double work = 0;
  Laps answer{};
  Laps peer{};
  Laps peer_alone{};
};

Judgement refusal(std::string why) { return {grader::BonusStatus::refused, std::move(why)}; }
Judgement not_run(std::string why) { return {grader::BonusStatus::not_run, std::move(why)}; }

/// "CUB" or "Thrust" if that is whose kernel this is. An answer's own kernel may take their types as arguments.
std::string library_of(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  // A long name is cut short in the log, and can then be read only as it is mangled.
  std::string name = "::" + (demangled ? replace_all(demangled.get(), "(anonymous namespace)", "") : "");
  name = replace_all(name.substr(0, name.find_first_of("<(")), "void ", "");
  if (symbol.starts_with("_ZN3cub") || contains(name, "::cub::")) return "CUB";
  if (symbol.starts_with("_ZN6thrust") || contains(name, "::thrust::")) return "Thrust";
  return "";
}

/// Nothing if a line makes no sense.
std::optional<std::vector<Round>> read_rounds(const Log& log) {
  std::vector<Round> rounds;
  for (const Record& record : log.records) {
    if (record.is("size")) {
      const Round& round = rounds.emplace_back(Round{record.number(1), record.number(2), record.number(3)});
      if (!(round.size >= 1 && round.size < 1e15 && round.floor_ms >= 0 && round.work > 0)) return std::nullopt;
    }
    if (!record.is("run") && !record.is("alone")) continue;
    if (rounds.empty() || !(record.number(2) > 0 && record.number(3) >= 0)) return std::nullopt;
    Round& round = rounds.back();
    Laps& laps = record.is("alone") ? round.peer_alone : record.text(1) == "peer" ? round.peer : round.answer;
    laps.ms.push_back(record.number(2));
    laps.late_ms.push_back(record.number(3));
  }
  const auto has_no_runs = [](const Round& round) { return round.answer.ms.empty(); };
  if (rounds.empty() || std::ranges::any_of(rounds, has_no_runs)) return std::nullopt;
  return rounds;
}

constexpr double longest_wait_ms = 0.1;

/// Another program's turns on the GPU delay the peer's runs too, or only some of the answer's. Work in an untimed
/// stream delays all of the answer's runs, and no others.
bool is_shared(const Round& round) {
  constexpr double turn_ms = 1;
  if (round.peer.ms.empty()) return false;
  const Times wait = summarise(round.answer.late_ms);
  return summarise(round.peer.late_ms).high_ms > turn_ms || (wait.ms > longest_wait_ms && wait.low_ms < wait.ms / 4);
}

/// How long the device stayed busy after the answer's stream had finished, beyond what waiting for it always takes.
double hidden_ms(const Round& round) {
  constexpr double noise_ms = 0.003;
  if (is_shared(round)) return 0;
  const double usual = round.peer.ms.empty() ? longest_wait_ms : summarise(round.peer.late_ms).ms;
  return std::max(summarise(round.answer.late_ms).ms - usual - noise_ms, 0.0);
}

Timing timing_of(const Challenge& challenge, const Round& round) {
  std::vector<double> own = round.answer.ms;
  const double hidden = hidden_ms(round);
  for (double& ms : own) ms += hidden;
  const auto size = static_cast<long long>(round.size);
  Timing timing{.task = challenge.task.id(),
                .size = std::to_string(size),
                .shape = challenge.describe(size),
                .own = summarise(own),
                .peer = challenge.peer,
                .unit = challenge.unit};
  if (!round.peer.ms.empty()) timing.peer_times = summarise(round.peer.ms);
  timing.rate = challenge.rate(round.work, timing.own.ms);
  return timing;
}

std::string why_impossible(const Round& round, const Timing& timing) {
  if (const double hidden = hidden_ms(round); hidden > 0.02 + 0.1 * timing.own.ms) {
    return fmt::format(
        "the GPU was still busy {} ms after the default stream had finished. Only that stream is timed, "
        "so make it wait for any other",
        figure(hidden));
  }
  // A card that misreports its clocks gives a floor that even the peer is under.
  const bool misreported = timing.peer_times && timing.peer_times->ms < round.floor_ms;
  const double floor_ms = misreported ? timing.peer_times->ms / 2 : round.floor_ms;
  if (timing.own.ms >= floor_ms) return "";
  return fmt::format("it took {} ms, and this card cannot do the work in under {} ms", figure(timing.own.ms),
                     figure(floor_ms));
}

std::string why_no_ratio(const Challenge& challenge, const Round& round) {
  if (round.peer.ms.empty())
    return fmt::format("{} is not installed, so there is nothing to compare with", challenge.peer);
  if (round.peer_alone.ms.empty()) return "the peer was never timed alone";
  if (is_shared(round)) return "another program seems to be using the GPU, which changes the times. Try again later";
  const double beside = summarise(round.peer.ms).ms, alone = summarise(round.peer_alone.ms).ms;
  if (beside <= 1.25 * alone + 0.01) return "";
  return fmt::format("{} took {} ms alone but {} ms beside the answer, so something disturbed the GPU. Try again",
                     challenge.peer, figure(alone), figure(beside));
}

}  // namespace

std::optional<Judgement> find_fault(const Log& log) {
  if (const Record* wrong = log.first("wrong")) {
    if (wrong->text(1) == "peer") return not_run("the peer failed: " + wrong->text(2));
    return refusal(wrong->text(2));
  }
  if (const std::string why = log.why_unfinished(); !why.empty()) {
    return log.first("loading") != nullptr ? refusal(why) : not_run(why);
  }
  for (const Record& record : log.records) {
    const std::string library = record.is("launched") ? library_of(record.text(1)) : "";
    if (!library.empty())
      return refusal(fmt::format("it launched a kernel of {}'s. The kernels must be your own", library));
    // The driver is no library of kernels, and some of CUDA's own headers load it. NVTX loads the simulator's runtime.
    const std::string file = record.is("loaded") ? fs::path(record.text(1)).filename().string() : "";
    if (!file.empty() && !file.starts_with("libcuda.so") && !file.starts_with("libcudart.so")) {
      return refusal(fmt::format("it loaded the library {}. The kernels must be your own", record.text(1)));
    }
  }
  return std::nullopt;
}

Judgement judge(const Challenge& challenge, const Log& log) {
  const std::optional<std::vector<Round>> rounds = read_rounds(log);
  if (std::optional<Judgement> fault = find_fault(log)) {
    const auto is_size = [](const Record& record) {
      return record.is("size") && record.number(1) >= 1 && record.number(1) < 1e15;
    };
    const auto last = std::find_if(log.records.rbegin(), log.records.rend(), is_size);
    if (last != log.records.rend())
      fault->why = fmt::format("with {}, {}", challenge.describe(last->number(1)), fault->why);
    return *fault;
  }
  if (!rounds) return refusal("the log of its runs was damaged");

  Judgement judgement{grader::BonusStatus::timed, why_no_ratio(challenge, rounds->front())};
  for (const Round& round : *rounds) {
    const Timing& timing = judgement.timings.emplace_back(timing_of(challenge, round));
    if (std::string why = why_impossible(round, timing); !why.empty()) return refusal(std::move(why));
  }
  return judgement;
}

SweepJudgement judge_sweep(const Challenge& challenge, const Log& log) {
  // Each point's records follow a line "point", in the manifest's order.
  std::vector<Log> parts;
  for (const Record& record : log.records) {
    if (record.is("point")) parts.emplace_back();
    if (!parts.empty()) parts.back().records.push_back(record);
  }
  SweepJudgement sweep{.fault = find_fault(log)};
  const bool stopped = log.first("wrong") != nullptr || !log.why_unfinished().empty();
  if (sweep.fault && (!stopped || parts.empty())) return sweep;
  if (stopped ? parts.size() > challenge.sweep.size() : parts.size() != challenge.sweep.size())
    return {.fault = refusal("the log of its runs was damaged")};

  for (std::size_t index = 0; index < parts.size(); ++index) {
    const SweepPoint& point = challenge.sweep[index];
    const auto stop = [&](Judgement fault) {
      fault.why = fmt::format("with {}, {}", point.shape, fault.why);
      sweep.fault = std::move(fault);
      return sweep;
    };
    if (sweep.fault && index + 1 == parts.size()) return stop(*sweep.fault);
    if (parts[index].first("too-large") != nullptr) {
      sweep.too_large.push_back(point.shape);
      continue;
    }
    const std::optional<std::vector<Round>> rounds = read_rounds(parts[index]);
    if (!rounds) return stop(refusal("the log of its runs was damaged"));
    Timing timing = timing_of(challenge, rounds->front());
    if (std::string why = why_impossible(rounds->front(), timing); !why.empty()) return stop(refusal(std::move(why)));
    if (is_shared(rounds->front())) {
      sweep.disturbed.push_back(point.shape);
      continue;
    }
    timing.kind = point.kind;
    timing.shape = point.shape;
    sweep.timings.push_back(std::move(timing));
  }
  return sweep;
}

grader::Bonus bonus_for(const Challenge& challenge, const Judgement& judgement) {
  grader::Bonus bonus{.status = judgement.status, .max_points = challenge.max_points(), .summary = judgement.why};
  if (judgement.status != grader::BonusStatus::timed) return bonus;
  if (!judgement.why.empty()) {
    bonus.status = grader::BonusStatus::not_run;
    return bonus;
  }
  const Timing& timing = judgement.timings.front();
  bonus.speed = *timing.speed();
  // Rounded down, so that a speed never reads as a tier that it missed.
  const double percent = std::floor(100 * bonus.speed + 1e-9);
  bonus.summary = fmt::format("{:.2f} times the speed of {}: {} ms against {} ms, for {}", percent / 100, timing.peer,
                              figure(timing.own.ms), figure(timing.peer_times->ms), timing.shape);
  for (const Tier& tier : challenge.tiers) {
    if (percent < tier.percent) {
      bonus.next_tier = fmt::format("A speed of {:.2f} earns {}.", tier.percent / 100.0, counted(tier.points, "point"));
      break;
    }
    bonus.points = tier.points;
  }
  return bonus;
}

ExperimentResult read_points(const Experiment& experiment, const Log& log) {
  ExperimentResult result{experiment.id(), experiment.captions};
  for (const Record& record : log.records) {
    if (record.is("note")) result.notes.push_back(record.text(1));
    if (record.is("wrong"))
      result.notes.push_back(fmt::format("{} gave a wrong answer: {}.", record.text(1), record.text(2)));
    if (!record.is("point") || !(record.number(2) >= 0)) continue;
    std::vector<double> samples;
    for (std::size_t field = 3; record.number(field) > 0; ++field) samples.push_back(record.number(field));
    if (samples.empty()) continue;
    auto series = std::ranges::find(result.series, record.text(1), &Series::name);
    if (series == result.series.end()) series = result.series.insert(series, {record.text(1)});
    series->points.push_back({record.number(2), summarise(samples)});
  }
  if (const std::string why = log.why_unfinished(); !why.empty())
    result.notes.push_back("It did not finish: " + why + ".");
  return result;
}

}  // namespace cudalab::speed
