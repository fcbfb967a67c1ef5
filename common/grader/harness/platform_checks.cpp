#include "grader/harness/platform_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "grader/harness/session.hpp"
#include "support/text.hpp"

namespace cudalab::inline harness {
namespace {

std::string sign_of_no_kernel(const Simulation& report, const std::string& bytes) {
  if (report.events_of("launch").empty()) return "no kernel was launched";
  const auto first_sight = std::ranges::find_if(report.events, [&](const Event& event) {
    return (event.kind == "before" || event.kind == "after") && contains(event.bytes, bytes);
  });
  if (first_sight == report.events.end()) return "no kernel left it in a buffer";
  if (first_sight->kind == "before") return fmt::format("it was there before the kernel `{}` ran", first_sight->name);
  const bool fetched =
      std::any_of(first_sight, report.events.end(), [](const Event& event) { return event.kind == "read"; });
  return fetched ? "" : "it was never read from a buffer";
}

bool has_threads(const Run& run) { return !run.report().events_of("span").empty(); }

double all_steps(const Run& run) {
  double steps = 0;
  for (const Event& one : run.report().events_of("steps")) steps += one.amount;
  return std::max(steps, 1.0);
}

std::string draw_shares(const Run& run, double serial_steps) {
  constexpr std::size_t most_rows = 9;
  std::vector<Event> shares = run.report().events_of("steps");
  std::ranges::sort(shares, {}, &Event::actor);
  std::vector<std::string> rows;
  for (const Event& one : shares) {
    const double share = std::clamp(one.amount / serial_steps, 0.0, 1.0);
    const std::string who = !has_threads(run) ? fmt::format("rank {}", one.actor)
                            : one.actor == 0  ? "main thread"
                                              : fmt::format("thread {}", one.actor);
    rows.push_back(
        fmt::format("{:<12}{:>4.0f}% of the work  {}", who, 100 * share, std::string(std::lround(30 * share), '#')));
  }
  if (rows.size() > most_rows) rows.erase(rows.begin() + most_rows, rows.end());
  return join(rows, "\n");
}

}  // namespace

void expect_made_by_a_kernel(const Run& run, const std::string& bytes) {
  const std::string sign = run.simulation ? sign_of_no_kernel(run.report(), bytes) : "";
  if (!sign.empty()) fail_computed_on_host(sign);
}

void expect_speedup(const Run& run, const Run& alone, double least, const std::string& kind,
                    const std::string& explanation) {
  if (!run.simulation) return;
  long long longest = 1;
  for (const Event& one : run.report().events_of(has_threads(run) ? "span" : "steps")) {
    longest = std::max(longest, one.amount);
  }
  const double serial_steps = std::min(all_steps(alone), all_steps(run));  // work that is repeated gains nothing
  const double speedup = serial_steps / longest;
  if (speedup >= least) return;
  end_test(grader::TestState::failed,
           Finding{.kind = kind,
                   .message = fmt::format("the answer is right, but with a core for every {} its speed-up would be "
                                          "{:.1f}, where the task needs {:.1f}",
                                          has_threads(run) ? "thread" : "rank", std::min(speedup, least - 0.1), least),
                   .explanation = explanation,
                   .details = draw_shares(run, serial_steps)});
}

void expect_many_writers(const Run& run, const Buffer& matrix, double largest_share, const std::string& explanation) {
  if (!run.simulation) return;
  for (const Event& map : run.report().events_of("writers")) {
    if (map.name != matrix.name) continue;
    std::map<unsigned char, std::size_t> elements;
    for (const unsigned char writer : map.bytes) elements[writer] += writer == 0 ? 0 : 1;  // 0: a library's copy
    for (const auto& [writer, count] : elements) {
      if (count <= largest_share * map.bytes.size()) continue;
      end_test(grader::TestState::failed,
               Finding{.kind = "serial",
                       .message = fmt::format("the answer is right, but {} wrote {} of the {} in `{}`",
                                              writer == 1 ? "the main thread" : "one thread", with_commas(count),
                                              counted(map.bytes.size(), "element"), map.name),
                       .explanation = explanation});
    }
  }
}

std::uint64_t bytes_sent(const Run& run, int from, int to) {
  std::uint64_t bytes = 0;
  for (const Event& message : run.report().events_of("message")) {
    if ((from == any_rank || message.actor == from) && (to == any_rank || message.peer == to)) bytes += message.amount;
  }
  return bytes;
}

}  // namespace cudalab::inline harness
