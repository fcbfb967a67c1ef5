#include "instructor/classroom/feedback_page.hpp"

#include <fmt/format.h>
#include <yaml-cpp/binary.h>

#include <algorithm>

#include "instructor/classroom/words.hpp"
#include "report/html/listing.hpp"
#include "report/html/markup.hpp"
#include "report/html/result.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

using report::Markup, report::prose, report::tag, report::tag_if_any;

constexpr std::size_t longest_listing = 100'000;

std::string out_of(const std::optional<double>& mark, int most) {
  return mark ? fmt::format("{} / {}", mark_text(*mark), most) : "no mark yet";
}

/// The student cannot open a path of the instructor's, so the pictures that messages name go into the page.
Markup take_pictures(grader::TaskResult& result, const fs::path& folder) {
  Markup markup;
  for (std::vector<Finding>* findings : {&result.findings, &result.gpu_findings}) {
    for (Finding& finding : *findings) {
      for (const std::string& line : split_lines(finding.details)) {
        const fs::path file = fs::path(line).lexically_normal();
        const std::optional<std::string> png = lies_in(file, folder) ? try_read_file(file) : std::nullopt;
        if (!png || file.extension() != ".png") continue;
        const std::string name = file.filename();
        finding.details = replace_all(finding.details, line, name + ", below");
        const std::string data = YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(png->data()), png->size());
        markup += tag("figure", {tag("img", {{"alt", name}, {"src", "data:image/png;base64," + data}}, {}),
                                 tag("figcaption", name)});
      }
    }
  }
  return tag_if_any("div.gallery", markup);
}

Markup folded(const std::string& summary, const Markup& content) {
  return tag("details.fold", {tag("summary", summary), content});
}

/// A fault's own words are for the instructor: they can name hidden tests and this machine's files.
Markup waiting_section(const Attempt& attempt) {
  const grader::TaskResult& result = attempt.record.result;
  const std::string why = result.status == grader::Status::grader_error ? "the grader failed, which is not your fault"
                                                                        : attempt.handed_in.reason;
  return tag("section.result", {{"id", report::anchor_of(result.task.id())}},
             {tag("h2", {result.task.id(), " ", report::html_state(result)}),
              tag("p", prose("This was not graded: " + why + ".")),
              tag("p.dim", "That is no zero. It is on your instructor's list to look at.")});
}

Markup task_section(const FeedbackSetting& setting, const Attempt& attempt) {
  grader::TaskResult result = attempt.record.result;
  if (result.status == grader::Status::grader_error || (!result.has_mark() && !attempt.answer))
    return waiting_section(attempt);
  if (!attempt.answer) return report::html_result(result);

  const Markup pictures = take_pictures(result, setting.store.pictures(setting.plan, *attempt.answer));
  std::vector<toolchain::Source> listed = attempt.handed_in.sources;
  std::erase_if(listed, [&](const toolchain::Source& source) {
    return result.status == grader::Status::passed || source.text.size() > longest_listing;
  });
  Markup markup = {report::html_result(result, listed), pictures};
  for (std::size_t index = 0; result.status != grader::Status::passed && index < result.task.hints.size(); ++index) {
    markup += folded(fmt::format("Hint {}", index + 1), tag("p.hint", prose(trim(result.task.hints[index]))));
  }
  if (listed.empty()) return markup;
  return markup += folded("The code that was graded",
                          report::html_listing({.sources = listed}, result.findings, result.warnings, 0));
}

Markup overview(const Scheme& scheme, const Marks& marks, const Override& changes,
                const std::vector<Attempt>& attempts) {
  const Markup overridden = report::html_chip("warn", "set by your instructor");
  Markup rows;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const grader::TaskResult& result = attempts[index].record.result;
    const course::Task& task = result.task;
    const bool skipped_extra = !scheme.counts(task) && !attempts[index].answer && result.has_mark();
    if (skipped_extra && !changes.tasks.contains(task.id())) continue;
    rows += report::html_task_row(task, tag_if_any("span.dim", scheme.counts(task) ? "" : " (not counted)"),
                                  changes.tasks.contains(task.id()) ? overridden : report::html_state(result),
                                  out_of(marks.tasks[index], task.max_score()));
  }
  if (changes.extra_credit > 0) {
    rows += tag("tr",
                {tag("td", "Extra credit"), tag("td", overridden), tag("td.number", mark_text(changes.extra_credit))});
  }
  rows += tag("tr", {tag("th", "Score"), tag("td", changes.score ? overridden : Markup()),
                     tag("th.number", out_of(marks.score, scheme.max_score()))});
  if (marks.bonus.value_or(0) > 0) {
    rows += tag("tr", {tag("td", "Bonus for speed"), tag("td"), tag("td.number", fmt::format("{}", *marks.bonus))});
  }
  return {tag("div.scrolls", tag("table", rows)),
          changes.reason.empty() ? Markup() : tag("p.hint", {tag("b", "From your instructor:"), " ", changes.reason})};
}

Markup how_to_repeat(const FeedbackSetting& setting) {
  const std::string seed = setting.shows_seed ? fmt::format(" --seed {}", setting.plan.seed) : "";
  return tag("p.dim", {"To check your files yourself: ",
                       tag("code", "./cudalab check " + join(setting.scheme.names(), " ") + seed), ".",
                       setting.shows_seed ? "" : " The marks here come from the same cases, with other input values.",
                       setting.plan.extra_tests ? " Your instructor added tests of their own." : ""});
}

}  // namespace

std::string feedback_page(const FeedbackSetting& setting, const Marks& marks, const Override& changes,
                          const std::vector<Attempt>& attempts) {
  constexpr std::string_view style =
#include "classroom.css.inc"
      ;
  const Student& student = marks.student;
  Markup body = {tag("h1", setting.scheme.title),
                 tag("p", {student.name, " ", tag("span.dim", student.name == student.id ? "" : student.id), " ",
                           student.late.value_or(false) ? report::html_chip("warn", "late") : Markup(),
                           tag_if_any("span.dim", student.group.empty() ? "" : " Handed in by " + student.group)}),
                 overview(setting.scheme, marks, changes, attempts), how_to_repeat(setting)};
  for (const Attempt& attempt : attempts) {
    const grader::TaskResult& result = attempt.record.result;
    if (setting.scheme.counts(result.task) || attempt.answer || !result.has_mark())
      body += task_section(setting, attempt);
  }
  return report::html_page(setting.scheme.title + ": " + student.name, body, report::report_style().append(style));
}

}  // namespace cudalab::classroom
