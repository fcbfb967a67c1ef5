#include "report/junit.hpp"

#include <fmt/format.h>

#include <map>

#include "report/terminal.hpp"
#include "support/text.hpp"

namespace cudalab::report {
namespace {

std::string escaped(const std::string& text) {
  return replace_all(replace_all(replace_all(replace_all(printable(text), "&", "&amp;"), "<", "&lt;"), ">", "&gt;"),
                     "\"", "&quot;");
}

/// The element that says what went wrong, or "" for a pass.
std::string outcome_of(const grader::TaskResult& result) {
  if (result.status == grader::Status::passed) return "";
  if (result.status == grader::Status::grader_error) return "error";
  return result.status == grader::Status::not_run || (!result.started && !result.task.required()) ? "skipped"
                                                                                                  : "failure";
}

std::string render_case(const grader::TaskResult& result, int seed) {
  const course::Task& task = result.task;
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n", escaped(task.lab), task.name);
  if (const std::string outcome = outcome_of(result); !outcome.empty()) {
    const std::string message = result.findings.empty() ? "not started" : result.findings.front().message;
    xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", outcome, escaped(message),
                       escaped(render_task(result, fmt::format(" --seed {}", seed), Style())));
  }
  if (result.has_mark()) {
    xml += fmt::format("      <system-out>{} / {}</system-out>\n", result.score(), task.max_score());
  }
  return xml + "    </testcase>\n";
}

}  // namespace

std::string render_junit(const CheckReport& report) {
  struct Suite {
    std::string cases;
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
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cudalab\">\n";
  for (auto& [lab, suite] : suites) {
    xml += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}  </testsuite>\n",
        escaped(lab), suite.tests, suite.outcomes["failure"], suite.outcomes["error"], suite.outcomes["skipped"],
        suite.cases);
  }
  return xml + "</testsuites>\n";
}

}  // namespace cudalab::report
