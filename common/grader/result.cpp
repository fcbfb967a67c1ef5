#include "grader/result.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cudalab::grader {
namespace {

bool same_mistake(const Finding& a, const Finding& b) {
  const auto same_line = [](const Location& x, const Location& y) { return x.file == y.file && x.line == y.line; };
  return a.kind == b.kind && std::ranges::equal(a.locations, b.locations, same_line);
}

void add_once(std::vector<Finding>& findings, const Finding& finding) {
  const auto same = [&](const Finding& earlier) { return same_mistake(earlier, finding); };
  if (std::ranges::none_of(findings, same)) findings.push_back(finding);
}

const TestRecord* first_in_state(const Verdict& verdict, TestState state) {
  const auto found = std::ranges::find(verdict.tests, state, &TestRecord::state);
  return found == verdict.tests.end() ? nullptr : &*found;
}

/// Points with no test behind them, or tests with no points, are the lab's fault.
std::string mismatch(const course::Task& task, const Verdict& verdict) {
  for (const course::Part part : {course::Part::ordinary, course::Part::edge, course::Part::technique}) {
    const bool tested = std::ranges::count(verdict.tests, part, &TestRecord::part) > 0;
    if (tested == task.points.contains(part)) continue;
    return fmt::format("the suite {} has {} {} tests, but lab.yaml gives {} points for them", task.suite(),
                       tested ? "some" : "no", name_of(part), tested ? "no" : "some");
  }
  return "";
}

void judge(PartResult& result, const Verdict& verdict) {
  bool failed = false;
  bool skipped = false;
  for (const TestRecord& test : verdict.tests) {
    if (result.part == course::Part::clean) failed = failed || !test.findings.empty();
    if (test.part != result.part) continue;
    failed = failed || test.state == TestState::failed;
    skipped = skipped || test.state == TestState::skipped;
  }
  result.judged = failed || !skipped;
  result.earned = !failed && !skipped;
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 7> names = {"passed",  "failed",  "compile-error", "timeout",
                                                     "missing", "not-run", "grader-error"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(GpuVerdict verdict) {
  constexpr std::array<std::string_view, 3> names = {"not-run", "agrees", "disagrees"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(BonusStatus status) {
  constexpr std::array<std::string_view, 3> names = {"not-run", "timed", "refused"};
  return names.at(static_cast<std::size_t>(status));
}

int TaskResult::score() const {
  int total = 0;
  for (const PartResult& part : parts) total += part.earned ? part.points : 0;
  return total;
}

bool TaskResult::earned(course::Part part) const {
  return std::ranges::any_of(parts, [&](const PartResult& result) { return result.part == part && result.earned; });
}

TaskResult unscored(const course::Task& task, Status status, std::vector<Finding> findings) {
  TaskResult result{.task = task, .status = status, .findings = std::move(findings)};
  for (const auto& [part, points] : task.points) result.parts.push_back({.part = part, .points = points});
  return result;
}

TaskResult grader_error(const course::Task& task, const std::string& fault) {
  const std::size_t line_end = fault.find('\n');
  return unscored(task, Status::grader_error,
                  {{.kind = kind::grader_error,
                    .message = fault.substr(0, line_end),
                    .details = line_end == std::string::npos ? "" : fault.substr(line_end + 1)}});
}

TaskResult score(const course::Task& task, const Verdict& verdict) {
  if (const std::string fault = mismatch(task, verdict); !fault.empty()) return grader_error(task, fault);
  if (const TestRecord* test = first_in_state(verdict, TestState::broken)) {
    return unscored(task, Status::grader_error, {*test->failure});
  }
  if (const TestRecord* test = first_in_state(verdict, TestState::unsupported)) {
    return unscored(task, Status::not_run, {*test->failure});
  }

  TaskResult result = unscored(task, Status::failed);
  result.notes = verdict.notes;
  judge(result.parts.front(), verdict);
  const bool ordinary_passed = result.parts.front().earned;
  if (ordinary_passed) {
    for (PartResult& part : result.parts) judge(part, verdict);
  }
  for (const TestRecord& test : verdict.tests) {
    if (test.failure && (ordinary_passed || test.part == course::Part::ordinary))
      add_once(result.findings, *test.failure);
    // What else the simulator saw in a failed test most likely follows from the same mistake.
    if (!ordinary_passed || (test.failure && test.part != course::Part::technique)) continue;
    for (const Finding& finding : test.findings) add_once(result.findings, finding);
  }

  const auto never_ended = [](const Finding& finding) {
    return finding.kind == kind::timeout || finding.kind == kind::endless_loop;
  };
  if (result.score() == task.max_score()) result.status = Status::passed;
  if (std::ranges::any_of(result.findings, never_ended)) result.status = Status::timeout;
  return result;
}

}  // namespace cudalab::grader
