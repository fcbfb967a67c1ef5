// Reading what the probes of a host program recorded.

#include <fmt/format.h>

#include <charconv>
#include <sstream>

#include "platforms/host.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::platforms {
namespace {

template <class Number>
bool parse_number(const std::string& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

Observation HostPlatform::observe(const Launch& launch, const Runner& run) const {
  Outcome outcome;
  Simulation report;
  const auto never_started = [&] {
    return report.events.empty() && (outcome.ending == Ending::exited || outcome.ending == Ending::signalled);
  };
  for (int attempt = 0; never_started() && attempt < attempts(); ++attempt) {
    fs::remove_all(launch.reports);
    fs::create_directories(launch.reports);
    Command start = command(launch);
    if (launch.on_gpu) return {run(start)};
    start.environment["CUDALAB_EVENTS"] = launch.reports / "events";
    outcome = run(start);
    report.events = parse_events(try_read_file(launch.reports / "events", 64 * mebibyte).value_or(""));
  }
  if (never_started()) {
    throw SetupError(fmt::format("the program cannot be started {} (status {})\n{}", where(), outcome.code,
                                 first_lines(trim(outcome.errors), 12)));
  }

  if (const std::vector<Event> crashes = report.events_of("crash"); !crashes.empty()) {
    const Location place = launch.locate(crashes.front().stack);
    if (place.line > 0) report.crash_locations = {place};
  }
  explain(launch, outcome, report);
  return {outcome, report};
}

std::vector<Event> parse_events(std::string_view text) {
  std::vector<Event> events;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    const std::vector<std::string> fields = split_lines(replace_all(text.substr(0, end + 1), "\t", "\n"));
    text.remove_prefix(end + 1);
    if (fields.size() != 8 || fields[0] != "1") break;
    Event event{.kind = fields[1], .name = fields[2], .stack = fields[7]};
    std::size_t size = 0;
    const bool whole = parse_number(fields[3], event.actor) && parse_number(fields[4], event.peer) &&
                       parse_number(fields[5], event.amount) && parse_number(fields[6], size) && size <= text.size();
    if (!whole) break;
    event.bytes = text.substr(0, size);
    text.remove_prefix(size);
    events.push_back(std::move(event));
  }
  return events;
}

Location Launch::locate(const std::string& stack, const std::string& note) const {
  if (stack.empty() || stack.find_first_not_of("0123456789abcdef ") != std::string::npos) return {.note = note};
  Command command{{"addr2line", "--inlines", "--exe", program}};
  std::istringstream addresses(stack);
  for (std::string address; addresses >> address;) command.words.push_back(address);
  const Outcome outcome = run_captured(
      sandbox::confined(sandbox, command, {.writable = reports, .readable = {program.parent_path()}}), {.seconds = 60});
  for (const std::string& place : split_lines(outcome.output)) {
    const std::size_t colon = place.rfind(':');
    if (colon == std::string::npos || !is_student_source(place.substr(0, colon))) continue;
    const int line = std::strtol(&place[colon + 1], nullptr, 10);  // a probe's own lines are "?"
    if (line > 0) return {place.substr(0, colon), line, note};
  }
  return {.note = note};
}

bool is_student_source(std::string_view file) {
  return file.ends_with(".cpp") && !file.ends_with("adapter.cpp") && !contains(file, "libsanitizer/");
}

}  // namespace cudalab::platforms
