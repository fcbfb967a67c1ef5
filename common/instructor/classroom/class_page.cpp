#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "instructor/classroom/class_report.hpp"
#include "instructor/classroom/words.hpp"
#include "report/html/markup.hpp"
#include "report/html/result.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

using report::Markup, report::prose, report::tag, report::tag_if_any;

constexpr std::size_t most_mistakes = 15;
constexpr int bands = 10;

using Students = std::vector<std::size_t>;

Markup section(const std::string& title, const Markup& content) {
  return content.empty() ? content : Markup{tag("h2", title), content};
}

Markup table(const Markup& head, const Markup& rows) {
  return tag("div.scrolls", tag("table.wide", {tag("tr", head), rows}));
}

Markup number(const std::optional<double>& mark) { return tag("td.number", mark ? mark_text(*mark) : ""); }

Markup link_to(const Marks& row) {
  const Markup name = row.student.name.empty() ? row.student.id : row.student.name;
  return row.handed_in ? tag("a", {{"href", "feedback/" + file_name_for(row.student) + ".html"}}, name) : name;
}

Markup links_to(const ClassReport& report, const Students& students) {
  Markup links;
  for (const std::size_t student : students) links += {links.empty() ? "" : " \u00B7 ", link_to(report.rows[student])};
  return links;
}

std::string mean_of(const std::vector<double>& marks) {
  return marks.empty() ? "" : fmt::format("{:.1f}", std::accumulate(marks.begin(), marks.end(), 0.0) / marks.size());
}

Markup figures(const ClassReport& report, const Scheme& scheme) {
  const std::vector<double> scores = report.scores();
  const auto figure = [](const auto& value, const std::string& meaning) {
    return tag("div", {tag("b", fmt::format("{}", value)), meaning});
  };
  Markup markup = figure(std::ranges::count(report.rows, true, &Marks::handed_in), "handed in");
  if (!scores.empty()) {
    const double median = (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
    markup +=
        {figure(mean_of(scores), fmt::format("mean, of {}", scheme.max_score())), figure(mark_text(median), "median")};
  }
  markup += figure(report.count(Standing::unmarked) + report.count(Standing::refused), "without a mark");
  return tag("div.figures", markup);
}

Markup entry(const Marks& row, const std::vector<std::string>& sentences) {
  Markup markup = tag(
      "dt",
      {link_to(row), " ", tag("span.dim", row.student.name == row.student.id ? "" : row.student.id), " ",
       row.score ? report::html_chip("dim", "score " + mark_text(*row.score)) : report::html_chip("bad", "no mark")});
  for (const std::string& sentence : sentences) markup += tag("dd", prose(sentence));
  return markup;
}

Markup looks(const ClassReport& report) {
  Markup blanks, others;
  for (const auto& [student, reasons] : report.concerns) {
    (report.rows[student].score ? others : blanks) += entry(report.rows[student], reasons);
  }
  if (report.concerns.empty()) return tag("p.good", "No submission needs one.");
  return {tag("p.dim", "Set a mark, or choose among files, in your overrides file, and grade again."),
          tag("dl.looks", {blanks, others})};
}

Markup changed_by_hand(const ClassReport& report) {
  Markup markup;
  for (const auto& [student, said] : report.changes) markup += entry(report.rows[student], {said});
  return tag_if_any("dl.looks", markup);
}

Markup absentees(const ClassReport& report) {
  Students absent;
  for (std::size_t student = 0; student < report.rows.size(); ++student) {
    if (report.rows[student].standing == Standing::missing) absent.push_back(student);
  }
  if (absent.empty()) return {};
  return {tag("p", links_to(report, absent)), tag("p.dim", "Their cells are left as they were.")};
}

/// Full marks have a bar to themselves, at the top.
Markup distribution(const std::vector<double>& scores, int max_score) {
  if (scores.empty() || max_score == 0) return {};
  const int width = (max_score + bands - 1) / bands;
  const int top = (max_score + width - 1) / width;
  std::vector<int> counts(top + 1);
  for (const double score : scores) ++counts[score >= max_score ? top : static_cast<int>(score) / width];
  Markup markup;
  for (int band = top; band >= 0; --band) {
    const int least = std::min(band * width, max_score), most = std::min(least + width, max_score) - 1;
    const std::string bar = fmt::format("width: {:.1f}%", 88.0 * counts[band] / std::ranges::max(counts));
    markup += {tag("dt.number", most > least ? fmt::format("{} to {}", least, most) : std::to_string(least)),
               tag("dd", {tag("i", {{"style", bar}}, {}), std::to_string(counts[band])})};
  }
  return {tag("p.dim", "How many students have each score."), tag("dl.bars", markup)};
}

Markup tasks_table(const ClassReport& report, const Scheme& scheme) {
  Markup head = tag("th", "Task"), rows;
  for (const char* name : {"Points", "Mean", "Full marks", "Some", "None", "Not started"})
    head += tag("th.number", name);
  for (std::size_t index = 0; index < scheme.tasks().size(); ++index) {
    const course::Task& task = scheme.tasks()[index];
    std::vector<double> marks;
    for (const Marks& row : report.rows) {
      if (row.tasks[index]) marks.push_back(*row.tasks[index]);
    }
    const long full = std::ranges::count(marks, task.max_score()), zeros = std::ranges::count(marks, 0);
    const long unstarted =
        std::min<long>(zeros, report.not_started.contains(task.id()) ? report.not_started.at(task.id()) : 0);
    rows += tag(
        "tr", {tag("td", {tag("code", task.id()), tag_if_any("span.dim", scheme.counts(task) ? "" : " (not counted)")}),
               number(task.max_score()), tag("td.number", mean_of(marks)), number(full),
               number(marks.size() - full - zeros), number(zeros - unstarted), number(unstarted)});
  }
  return table(head, rows);
}

Markup commonest_mistakes(const ClassReport& report) {
  std::multimap<std::size_t, Markup, std::greater<>> entries;
  for (const auto& [key, mistake] : report.mistakes) {
    const Markup who = {tag("summary", "Who, and what they should read"), tag("code", mistake.reading), tag("br"),
                        links_to(report, mistake.students)};
    entries.emplace(mistake.students.size(),
                    Markup{tag("dt", {counted(mistake.students.size(), "student"), ": ", tag("code", key.second),
                                      " in ", key.first}),
                           tag("dd", {"Such as: ", prose(mistake.example)}), tag("dd.dim", tag("details", who))});
  }
  Markup markup;
  for (const auto& [count, one] : entries | std::views::take(most_mistakes)) markup += one;
  return tag_if_any("dl.looks", markup);
}

Markup describe_match(const ClassReport& report, const Match& match) {
  const auto side = [&](const std::set<std::size_t>& students) {
    return students.empty() ? Markup("the course's solution") : links_to(report, {students.begin(), students.end()});
  };
  Markup markup = {tag("code", match.file), ": "};
  if (match.kind == Match::Kind::similar) {
    markup += {fmt::format("{}% of the code of ", match.percent), side(match.students), " is in that of ",
               side(match.others)};
  } else {
    markup += {match.kind == Match::Kind::identical ? "identical for " : "the same but for names and comments, for ",
               side(match.students)};
  }
  const bool shows_solution = match.kind == Match::Kind::similar && (match.students.empty() || match.others.empty());
  if (match.with_solution && !shows_solution) markup += ", and like the course's solution";
  return markup += tag_if_any("span.dim", match.own_tokens == 0 ? "" : " (" + counted(match.own_tokens, "token") + ")");
}

Markup similar_files(const ClassReport& report) {
  Markup items;
  for (const Match& match : report.copies.matches) items += tag("li", describe_match(report, match));
  if (items.empty()) return report.copies.not_run.empty() ? tag("p.good", "None were found.") : items;
  return {
      tag("p.dim", prose("The starter's code is not counted, and the strongest matches come first. Short answers are "
                         "often alike by chance, so read the files in `sources/` before you judge.")),
      tag("ul", items)};
}

Markup students_table(const ClassReport& report, const Scheme& scheme, bool with_bonus) {
  Markup head = {tag("th", "Student"), tag("th", "Id"), tag("th.number", "Score"), tag("th", "Status")}, rows;
  for (const course::Task& task : scheme.tasks()) head += tag("th.number", task.name);
  if (with_bonus) head += tag("th.number", "Bonus");
  for (const Marks& row : report.rows) {
    Markup cells = {tag("td", link_to(row)), tag("td", row.student.id), number(row.score),
                    tag("td", {name_of(row.standing), row.student.late.value_or(false) ? ",\u00A0late" : "",
                               row.student.draft && row.handed_in ? ",\u00A0draft" : ""})};
    for (const std::optional<double>& mark : row.tasks) cells += number(mark);
    if (with_bonus) cells += number(row.bonus);
    rows += tag("tr", cells);
  }
  return table(head, rows);
}

Markup method(const ClassReport& report, const Scheme& scheme, const ClassPlan& plan, Origin platform) {
  const auto listed = [](const std::set<std::string>& names) { return join({names.begin(), names.end()}, " and "); };
  std::string text = fmt::format("A {} download, marked on the simulator with seed {}{}.", name_of(platform), plan.seed,
                                 plan.extra_tests ? " and your extra tests" : "");
  if (!report.gpus.empty()) text += " What passed also ran on: " + listed(report.gpus) + ".";
  if (!report.sandboxes.empty()) text += " Sandbox: " + listed(report.sandboxes) + ".";
  Markup markup = tag("p.dim", text + " This page is not for students.");
  markup += tag("p.dim", {plan.extra_tests ? "To repeat a student's result without your extra tests: "
                                           : "To repeat a student's result: ",
                          tag("code", fmt::format("./cudalab check {} --seed {} --from DIR/sources/ID",
                                                  join(scheme.names(), " "), plan.seed))});
  for (const std::string& notice : report.notices) markup += tag("p.warn", prose(notice));
  return markup;
}

}  // namespace

std::string class_page(const ClassReport& report, const Scheme& scheme, const ClassPlan& plan, Origin platform) {
  constexpr std::string_view style =
#include "classroom.css.inc"
      ;
  const Markup body = {
      tag("h1", scheme.title),
      method(report, scheme, plan, platform),
      figures(report, scheme),
      section("For a person's look", looks(report)),
      section("Nothing handed in", absentees(report)),
      section("Changed by hand", changed_by_hand(report)),
      section("Scores", {distribution(report.scores(), scheme.max_score()), tasks_table(report, scheme)}),
      section("Commonest mistakes", commonest_mistakes(report)),
      section("Similar files", similar_files(report)),
      section("Students", students_table(report, scheme, plan.on_gpu))};
  return report::html_page("Class report: " + scheme.title, body, report::report_style().append(style));
}

}  // namespace cudalab::classroom
