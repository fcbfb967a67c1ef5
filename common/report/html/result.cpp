#include "report/html/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "report/html/page.hpp"
#include "report/html/pictures.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace cudalab::report {
namespace {

constexpr std::size_t most_findings_on_a_page = 10;
constexpr std::size_t most_detail_bytes = 8000;

std::string paragraph(std::string_view style, std::string_view prose) {
  return prose.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", style, html_prose(prose));
}

std::string html_places(const std::vector<Location>& locations, const std::vector<toolchain::Source>& listed) {
  std::string markup;
  for (const Location& location : locations) {
    std::string place;
    if (location.line > 0) {
      place = html_text(fmt::format("{}:{}", fs::path(location.file).filename().string(), location.line));
    }
    if (location.line > 0 && std::ranges::count(listed, location.file, &toolchain::Source::shown) > 0) {
      place = fmt::format("<a href=\"#{}\">{}</a>", anchor_of(location.file, location.line), place);
    }
    markup += fmt::format("<dt>{}</dt><dd><code>{}</code>{}</dd>\n", place, html_text(shortened(location.source, 300)),
                          html_prose(shortened(location.note, 1000)));
  }
  return markup.empty() ? "" : "<dl class=\"places\">\n" + markup + "</dl>\n";
}

std::string html_finding(const Finding& finding, const std::vector<toolchain::Source>& listed) {
  std::string markup = fmt::format("<article class=\"finding is-bad\">\n<h3>{}</h3>\n", html_prose(finding.message));
  if (!finding.example.empty())
    markup += fmt::format("<p class=\"dim\">in <code>{}</code></p>\n", html_text(finding.example));
  std::string cause = finding.explanation;
  if (finding.count > 1) cause += fmt::format(" {} more like this.", with_commas(finding.count - 1));
  markup += html_places(finding.locations, listed) + paragraph("cause", trim(cause));
  if (const std::optional<Picture> race = draw_race(finding)) markup += html_figure(*race);
  if (finding.map) markup += html_figure(draw_cells(*finding.map));
  const std::string& details = finding.map ? finding.map->values : finding.details;
  if (!trim(details).empty())
    markup += fmt::format("<pre>{}</pre>\n", html_text(shortened(details, most_detail_bytes)));
  return markup + "</article>\n";
}

std::string html_parts(const grader::TaskResult& result) {
  if (!result.earned(course::Part::ordinary)) return "";
  std::vector<std::string> chips;
  chips.reserve(result.parts.size());
  for (const grader::PartResult& part : result.parts) {
    chips.push_back(html_chip(part.earned ? "good" : part.judged ? "bad" : "dim", describe_part(part)));
  }
  return "<p>" + join(chips, " ") + "</p>\n";
}

std::string html_advice(const grader::TaskResult& result) {
  if (!result.has_mark()) return paragraph("warn", explain_no_mark(result));
  if (result.status == grader::Status::missing ||
      (result.status == grader::Status::passed && result.gpu_findings.empty()))
    return "";
  const course::Task& task = result.task;
  const auto step = [](const char* verb, const std::string& what) {
    return fmt::format("<dt>{}</dt><dd><code>{}</code></dd>\n", verb, html_text(what));
  };
  std::string steps = step("Edit", result.shown_file) +
                      step("Read", task.reading(result.findings.empty() ? "" : result.findings.front().kind));
  if (result.started && !task.hints.empty()) steps += step("Stuck", "./cudalab hint " + task.id());
  return "<dl class=\"steps\">\n" + steps + "</dl>\n";
}

}  // namespace

std::string html_chip(std::string_view tone, std::string_view text) {
  return fmt::format("<span class=\"chip is-{}\">{}</span>", tone, html_text(text));
}

std::string html_state(const grader::TaskResult& result) {
  const char* tone = !result.started || !result.has_mark()     ? "dim"
                     : result.status == grader::Status::passed ? "good"
                                                               : "bad";
  return html_chip(tone, state_of(result));
}

std::string points_of(const grader::TaskResult& result) {
  return result.has_mark() ? fmt::format("{} / {}", result.score(), result.task.max_score()) : "no mark";
}

std::string anchor_of(std::string_view name) {
  std::string anchor(name);
  std::ranges::replace_if(anchor, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return anchor;
}

std::string anchor_of(const std::string& file, int line) { return anchor_of(fmt::format("{}:{}", file, line)); }

std::string html_messages(const std::vector<Finding>& findings, const std::vector<Location>& warnings,
                          const std::vector<std::string>& notes, const std::vector<toolchain::Source>& listed) {
  std::string markup;
  for (std::size_t index = 0; index < std::min(findings.size(), most_findings_on_a_page); ++index) {
    markup += html_finding(findings[index], listed);
  }
  if (findings.size() > most_findings_on_a_page) {
    markup += paragraph(
        "dim", fmt::format("{} more will show once these are mended.", findings.size() - most_findings_on_a_page));
  }
  if (!warnings.empty()) {
    markup += "<article class=\"finding is-warn\">\n<h3>The compiler warns</h3>\n" + html_places(warnings, listed) +
              "</article>\n";
  }
  for (const std::string& note : notes) markup += paragraph("warn", "Note: " + note);
  return markup;
}

std::string html_result(const grader::TaskResult& result, const std::vector<toolchain::Source>& listed) {
  const course::Task& task = result.task;
  std::string markup = fmt::format(
      "<section class=\"result\" id=\"{}\">\n<h2>{} {} <span class=\"number\">{}</span></h2>\n", anchor_of(task.id()),
      html_text(task.id() + (task.required() ? "" : " (" + task.kind + ")")), html_state(result), points_of(result));
  markup += paragraph(
      "dim", result.started ? task.title + "." : fmt::format("{}. About {} minutes.", task.title, task.minutes));
  markup += html_parts(result);
  if (result.bonus) markup += paragraph("dim", result.bonus->summary);
  markup += html_messages(result.findings, result.warnings, result.notes, listed);
  if (!result.gpu_findings.empty()) {
    markup += paragraph("warn", "What passed on the simulator failed on the GPU. Your marks stand.") +
              html_messages(result.gpu_findings, {}, {}, listed);
  }
  return markup + html_advice(result) + "</section>\n";
}

}  // namespace cudalab::report
