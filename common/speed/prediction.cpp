#include "speed/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "protocol/card.hpp"
#include "support/text.hpp"

namespace cudalab::speed {
namespace {

/// The two calls differ in both size and SMs, so only a grid that depends on neither is the same in both.
constexpr int small_slice = 1;
constexpr int large_slice = 2;
/// An answer this near a rung's time has reached it.
constexpr double rung_margin = 1.05;

/// All the launches of one kernel, or all the copies or fills.
struct Stint {
  double overhead_us = 0;
  std::uint64_t most_blocks = 0;
  double sm_us = 0;  ///< Without the cost of launching, and times the SMs that had work.
};

std::map<std::string, Stint> stints_of(const SimulatedCall& call, const Card& card, std::uint64_t slice) {
  std::map<std::string, Stint> stints;
  for (const Operation& operation : call.report.operations) {
    Stint& stint = stints[operation.type + operation.direction + operation.kernel];
    // A copy over the bus is no faster on the whole card.
    const bool over_bus = contains(operation.direction, "host");
    const std::uint64_t blocks = operation.type == "launch" ? operation.blocks() : over_bus ? 1 : UINT64_MAX;
    double overhead_us = over_bus ? card.timing.copy_us : card.timing.launch_us;
    for (const Kernel& kernel : call.report.kernels) {
      if (kernel.name == operation.kernel && kernel.profile) overhead_us = kernel.profile->overhead_us;
    }
    const double working_us = std::max(0.0, operation.end_us - operation.start_us - overhead_us);
    stint.overhead_us += overhead_us;
    stint.most_blocks = std::max(stint.most_blocks, blocks);
    stint.sm_us += working_us * static_cast<double>(std::min(blocks, slice));
  }
  return stints;
}

Slice slice_of(const Challenge& challenge, const Card& card) {
  if (challenge.slice.part == 0) return challenge.slice;
  const int sms = std::max(1, (card.multiprocessors + challenge.slice.part / 2) / challenge.slice.part);
  return {sms, sms};
}

/// For calls on the whole card. This counts the gaps between launches too, and their overlap.
double linear_us(const SimulatedCall& small, const SimulatedCall& large, int rounds) {
  const double for_work = std::max(0.0, large.elapsed_us - small.elapsed_us) / (large.work - small.work);
  return rounds * large.elapsed_us + for_work * (large.real_work - rounds * large.work);
}

double scaled_us(const SimulatedCall& small, const SimulatedCall& large, const Card& card, Slice slice) {
  const std::map<std::string, Stint> earlier = stints_of(small, card, small_slice * slice.sms);
  double total = card.timing.event_us;
  for (const auto& [name, stint] : stints_of(large, card, large_slice * slice.sms)) {
    double sm_us = stint.sm_us * large.real_work / large.work;
    double sms = card.multiprocessors;
    if (earlier.contains(name) && earlier.at(name).most_blocks == stint.most_blocks) {
      // A fixed grid has costs that do not grow, and may leave SMs idle.
      const double for_work = std::max(0.0, stint.sm_us - earlier.at(name).sm_us) / (large.work - small.work);
      sm_us = stint.sm_us + for_work * (large.real_work - large.work);
      sms = std::min(sms, static_cast<double>(stint.most_blocks));
    }
    total += stint.overhead_us + sm_us / sms;
  }
  return total;
}

const Recording* recording_for(const Challenge& challenge, const std::string& card) {
  const auto found = std::ranges::find(challenge.recordings, card, &Recording::card);
  return found == challenge.recordings.end() ? nullptr : &*found;
}

std::string describe_rung(const Recording& recording, double ms, grader::Outlook& outlook) {
  const auto reached = std::find_if(recording.rungs.rbegin(), recording.rungs.rend(),
                                    [&](const Rung& rung) { return ms <= rung.predicted_ms * rung_margin; });
  if (reached != recording.rungs.rend()) outlook.rung = reached->name;
  if (reached == recording.rungs.rbegin())
    return recording.rungs.empty() ? "" : " It is as fast as the reference solution.";
  const Rung& next = *reached.base();
  return fmt::format(
      " {} The next is `{}`, at {} ms.",
      outlook.rung.empty() ? "It has not reached the lowest rung." : "It has reached the rung `" + outlook.rung + "`.",
      next.name, figure(next.predicted_ms));
}

}  // namespace

Forecast predict_answer(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Built& program,
                        const Built& answer, const std::string& card) {
  const Card whole = find_card(card);
  const Slice slice = slice_of(challenge, whole);
  const bool uses_whole_card = challenge.slice.part == 1;
  const auto simulate = [&](int size, int slices) {
    DeviceProfile device{.profile = card};
    if (!uses_whole_card) device.multiprocessors = slices * slice.sms, device.slice = slices * slice.memory_of;
    return simulate_call(toolchain, challenge, program, answer, size, device);
  };
  std::future<SimulatedCall> second = std::async(std::launch::async, simulate, challenge.predicted, large_slice);
  const SimulatedCall small = simulate(challenge.counted, small_slice);
  if (small.fault) return {small.fault};
  Counted counted{.task = challenge.task.id(), .shape = challenge.describe(challenge.counted)};
  for (const Kernel& kernel : small.report.kernels) {
    counted.launches += kernel.launches;
    counted.counts += kernel.counts;
  }

  const SimulatedCall large = second.get();
  if (large.fault) return {large.fault};
  const double ms =
      (uses_whole_card ? linear_us(small, large, challenge.slice.rounds) : scaled_us(small, large, whole, slice)) /
      1000;
  Predicted predicted{.task = challenge.task.id(),
                      .shape = challenge.describe(challenge.size),
                      .card = card,
                      .ms = ms,
                      .rate = challenge.rate(large.real_work, ms),
                      .unit = challenge.unit};
  if (const Recording* recording = recording_for(challenge, card)) predicted.speed = recording->peer_ms / ms;
  return {std::nullopt, counted, predicted};
}

grader::Outlook outlook_of(const Challenge& challenge, const Predicted& predicted) {
  grader::Outlook outlook{.card = predicted.card, .ms = predicted.ms, .speed = predicted.speed};
  outlook.summary = fmt::format("Predicted for {}: {} ms for {}", find_card(predicted.card).label(),
                                figure(predicted.ms), predicted.shape);
  const Recording* recording = recording_for(challenge, predicted.card);
  if (recording == nullptr) {
    outlook.summary +=
        fmt::format(". {} was not recorded on this card, so there is no predicted bonus.", challenge.peer);
    return outlook;
  }
  const double speed = recording->peer_ms / predicted.ms;
  outlook.summary += fmt::format(", {:.2f} times the speed of {}.", speed, challenge.peer) +
                     describe_rung(*recording, predicted.ms, outlook);
  if (challenge.tiers.empty()) return outlook;
  int points = 0;
  for (const Tier& tier : challenge.tiers) points = 100 * speed >= tier.percent ? tier.points : points;
  outlook.points = points;
  outlook.summary += fmt::format(" Predicted bonus: {} of {}. Only a time from a real GPU earns them.", points,
                                 counted(challenge.max_points(), "point"));
  return outlook;
}

}  // namespace cudalab::speed
