#include "instructor/classroom/feedback_page.hpp"

#include <fmt/format.h>
#include <yaml-cpp/binary.h>

#include <algorithm>

#include "instructor/classroom/words.hpp"
#include "report/html/listing.hpp"
#include "report/html/page.hpp"
#include "report/html/result.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

constexpr std::size_t longest_listing = 100'000;

std::string out_of(const std::optional<double>& mark, int most) {
  return mark ? fmt::format("{} / {}", mark_text(*mark), most) : "no mark yet";
}

/// The student cannot open a path of the instructor's, so the pictures that messages name go into the page.
std::string take_pictures(grader::TaskResult& result, const fs::path& folder) {
  std::string markup;
  for (std::vector<Finding>* findings : {&result.findings, &result.gpu_findings}) {
    for (Finding& finding : *findings) {
      for (const std::string& line : split_lines(finding.details)) {
        const fs::path file = fs::path(line).lexically_normal();
        const std::optional<std::string> png = lies_in(file, folder) ? try_read_file(file) : std::nullopt;
        if (!png || file.extension() != ".png") continue;
        const std::string name = file.filename();
        finding.details = replace_all(finding.details, line, name + ", below");
        markup += fmt::format(
            "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"><figcaption>{0}</figcaption></figure>\n",
            report::html_text(name),
            YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(png->data()), png->size()));
      }
    }
  }
  return markup.empty() ? "" : "<div class=\"gallery\">\n" + markup + "</div>\n";
}

std::string folded(const std::string& summary, const std::string& markup) {
  return fmt::format("<details class=\"fold\"><summary>{}</summary>\n{}</details>\n", report::html_text(summary),
                     markup);
}

/// A fault's own words are for the instructor: they can name hidden tests and this machine's files.
std::string waiting_section(const Attempt& attempt) {
  const grader::TaskResult& result = attempt.record.result;
  const std::string why = result.status == grader::Status::grader_error ? "the grader failed, which is not your fault"
                                                                        : attempt.handed_in.reason;
  return fmt::format(
      "<section class=\"result\" id=\"{}\">\n<h2>{} {}</h2>\n<p>This was not graded: {}.</p>\n"
      "<p class=\"dim\">That is no zero. It is on your instructor's list to look at.</p>\n</section>\n",
      report::anchor_of(result.task.id()), report::html_text(result.task.id()), report::html_state(result),
      report::html_prose(why));
}

std::string task_section(const FeedbackSetting& setting, const Attempt& attempt) {
  grader::TaskResult result = attempt.record.result;
  if (result.status == grader::Status::grader_error || (!result.has_mark() && !attempt.answer))
    return waiting_section(attempt);
  if (!attempt.answer) return report::html_result(result);

  const std::string pictures = take_pictures(result, setting.store.pictures(setting.plan, *attempt.answer));
  std::vector<toolchain::Source> listed = attempt.handed_in.sources;
  std::erase_if(listed, [&](const toolchain::Source& source) {
    return result.status == grader::Status::passed || source.text.size() > longest_listing;
  });
  std::string markup = report::html_result(result, listed) + pictures;
  for (std::size_t index = 0; result.status != grader::Status::passed && index < result.task.hints.size(); ++index) {
    markup += folded(fmt::format("Hint {}", index + 1),
                     "<p class=\"hint\">" + report::html_prose(trim(result.task.hints[index])) + "</p>\n");
  }
  if (listed.empty()) return markup;
  return markup + folded("The code that was graded",
                         report::html_listing({.sources = listed}, result.findings, result.warnings, 0));
}

std::string overview(const Scheme& scheme, const Marks& marks, const Override& changes,
                     const std::vector<Attempt>& attempts) {
  std::string rows;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const grader::TaskResult& result = attempts[index].record.result;
    const course::Task& task = result.task;
    const bool skipped_extra = !scheme.counts(task) && !attempts[index].answer && result.has_mark();
    if (skipped_extra && !changes.tasks.contains(task.id())) continue;
    rows += fmt::format("<tr><td><a href=\"#{}\">{}</a>{}</td><td>{}</td><td class=\"number\">{}</td></tr>\n",
                        report::anchor_of(task.id()), report::html_text(task.id()),
                        scheme.counts(task) ? "" : " <span class=\"dim\">(not counted)</span>",
                        changes.tasks.contains(task.id()) ? report::html_chip("warn", "set by your instructor")
                                                          : report::html_state(result),
                        out_of(marks.tasks[index], task.max_score()));
  }
  rows += fmt::format("<tr><th>Score</th><td>{}</td><th class=\"number\">{}</th></tr>\n",
                      changes.score ? report::html_chip("warn", "set by your instructor") : "",
                      out_of(marks.score, scheme.max_score()));
  if (marks.bonus.value_or(0) > 0) {
    rows += fmt::format("<tr><td>Bonus for speed</td><td></td><td class=\"number\">{}</td></tr>\n", *marks.bonus);
  }
  const std::string reason =
      "<p class=\"hint\"><b>From your instructor:</b> " + report::html_text(changes.reason) + "</p>\n";
  return "<div class=\"scrolls\"><table>\n" + rows + "</table></div>\n" + (changes.reason.empty() ? "" : reason);
}

std::string how_to_repeat(const FeedbackSetting& setting) {
  std::vector<std::string> names = setting.scheme.selection.named_alone;
  for (const course::Task& task : setting.scheme.tasks()) {
    const std::string lab = task.lab.substr(0, 2);
    if (std::ranges::count(names, task.id()) + std::ranges::count(names, lab) == 0) names.push_back(lab);
  }
  const std::string seed = setting.shows_seed ? fmt::format(" --seed {}", setting.plan.seed) : "";
  return fmt::format("<p class=\"dim\">To check your files yourself: <code>./cudalab check {}{}</code>.{}{}</p>\n",
                     report::html_text(join(names, " ")), seed,
                     setting.shows_seed ? "" : " The marks here come from the same cases, with other input values.",
                     setting.plan.extra_tests ? " Your instructor added tests of their own." : "");
}

}  // namespace

std::string feedback_page(const FeedbackSetting& setting, const Marks& marks, const Override& changes,
                          const std::vector<Attempt>& attempts) {
  constexpr std::string_view style =
#include "classroom.css.inc"
      ;
  const Student& student = marks.student;
  std::string body =
      fmt::format("<h1>{}</h1>\n<p>{} <span class=\"dim\">{}</span> {}</p>\n", report::html_text(setting.scheme.title),
                  report::html_text(student.name), student.name == student.id ? "" : report::html_text(student.id),
                  student.late.value_or(false) ? report::html_chip("warn", "late") : "");
  body += overview(setting.scheme, marks, changes, attempts) + how_to_repeat(setting);
  for (const Attempt& attempt : attempts) {
    const grader::TaskResult& result = attempt.record.result;
    if (setting.scheme.counts(result.task) || attempt.answer || !result.has_mark())
      body += task_section(setting, attempt);
  }
  return report::html_page(setting.scheme.title + ": " + student.name, body, report::report_style().append(style));
}

}  // namespace cudalab::classroom
