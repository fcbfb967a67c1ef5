#include "report/junit.hpp"

#include <fmt/format.h>

#include <map>

#include "report/html/markup.hpp"
#include "report/terminal.hpp"

namespace cudalab::report {
namespace {

/// The element that says what went wrong, or "" for a pass.
std::string outcome_of(const grader::TaskResult& result) {
  if (result.status == grader::Status::passed) return "";
  if (result.status == grader::Status::grader_error) return "error";
  return result.status == grader::Status::not_run || (!result.started && !result.task.required()) ? "skipped"
                                                                                                  : "failure";
}

Markup render_case(const grader::TaskResult& result, int seed) {
  const course::Task& task = result.task;
  Markup xml;
  if (const std::string outcome = outcome_of(result); !outcome.empty()) {
    const std::string message = result.findings.empty() ? "not started" : result.findings.front().message;
    xml += tag(outcome, {{"message", message}}, render_task(result, fmt::format(" --seed {}", seed), Style()));
  }
  if (result.has_mark()) xml += tag("system-out", fmt::format("{} / {}", result.score(), task.max_score()));
  return tag("testcase", {{"classname", task.lab}, {"name", task.name}}, xml);
}

}  // namespace

std::string render_junit(const CheckReport& report) {
  struct Suite {
    Markup cases;
    int tests = 0;
    std::map<std::string, int> outcomes;
  };
  std::map<std::string, Suite> suites;
  for (const grader::TaskResult& result : report.tasks) {
    Suite& suite = suites[result.task.lab];
    suite.cases += render_case(result, report.seed);
    ++suite.tests;
    ++suite.outcomes[outcome_of(result)];
  }
  Markup xml;
  for (auto& [lab, suite] : suites) {
    xml += tag("testsuite",
               {{"name", lab},
                {"tests", suite.tests},
                {"failures", suite.outcomes["failure"]},
                {"errors", suite.outcomes["error"]},
                {"skipped", suite.outcomes["skipped"]}},
               suite.cases);
  }
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + tag("testsuites", {{"name", "cudalab"}}, xml).str();
}

}  // namespace cudalab::report
