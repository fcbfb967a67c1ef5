#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "instructor/classroom/class_report.hpp"
#include "instructor/classroom/words.hpp"
#include "report/html/page.hpp"
#include "report/html/result.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

constexpr std::size_t most_mistakes = 15;
constexpr int bands = 10;

using Students = std::vector<std::size_t>;

std::string section(const std::string& title, const std::string& markup) {
  return markup.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", report::html_text(title), markup);
}

std::string table(const std::string& head, const std::string& rows) {
  return "<div class=\"scrolls\"><table class=\"wide\">\n<tr>" + head + "</tr>\n" + rows + "</table></div>\n";
}

std::string number(const std::string& text, const char* element = "td") {
  return fmt::format("<{0} class=\"number\">{1}</{0}>", element, report::html_text(text));
}

std::string number(const std::optional<double>& mark) { return number(mark ? mark_text(*mark) : ""); }

std::string link_to(const Marks& row) {
  const std::string name = report::html_text(row.student.name.empty() ? row.student.id : row.student.name);
  return row.handed_in ? fmt::format("<a href=\"feedback/{}.html\">{}</a>", file_name_for(row.student), name) : name;
}

std::string links_to(const ClassReport& report, const Students& students) {
  std::vector<std::string> links;
  links.reserve(students.size());
  for (const std::size_t student : students) links.push_back(link_to(report.rows[student]));
  return join(links, " &middot; ");
}

std::string mean_of(const std::vector<double>& marks) {
  return marks.empty() ? "" : fmt::format("{:.1f}", std::accumulate(marks.begin(), marks.end(), 0.0) / marks.size());
}

std::string figures(const ClassReport& report, const Scheme& scheme) {
  const std::vector<double> scores = report.scores();
  const auto figure = [](const auto& value, const std::string& meaning) {
    return fmt::format("<div><b>{}</b>{}</div>\n", value, meaning);
  };
  std::string markup = figure(std::ranges::count(report.rows, true, &Marks::handed_in), "handed in");
  if (!scores.empty()) {
    const double median = (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
    markup +=
        figure(mean_of(scores), fmt::format("mean, of {}", scheme.max_score())) + figure(mark_text(median), "median");
  }
  markup += figure(report.count(Standing::unmarked) + report.count(Standing::refused), "without a mark");
  return "<div class=\"figures\">\n" + markup + "</div>\n";
}

std::string entry(const Marks& row, const std::vector<std::string>& sentences) {
  std::string markup = fmt::format(
      "<dt>{} <span class=\"dim\">{}</span> {}</dt>\n", link_to(row),
      row.student.name == row.student.id ? "" : report::html_text(row.student.id),
      row.score ? report::html_chip("dim", "score " + mark_text(*row.score)) : report::html_chip("bad", "no mark"));
  for (const std::string& sentence : sentences) markup += "<dd>" + report::html_prose(sentence) + "</dd>\n";
  return markup;
}

std::string looks(const ClassReport& report) {
  std::string blanks, others;
  for (const auto& [student, reasons] : report.concerns) {
    (report.rows[student].score ? others : blanks) += entry(report.rows[student], reasons);
  }
  if (report.concerns.empty()) return "<p class=\"good\">No submission needs one.</p>\n";
  return "<p class=\"dim\">Set a mark, or choose among files, in your overrides file, and grade again.</p>\n"
         "<dl class=\"looks\">\n" +
         blanks + others + "</dl>\n";
}

std::string changed_by_hand(const ClassReport& report) {
  std::string markup;
  for (const auto& [student, said] : report.changes) markup += entry(report.rows[student], {said});
  return markup.empty() ? "" : "<dl class=\"looks\">\n" + markup + "</dl>\n";
}

std::string absentees(const ClassReport& report) {
  Students absent;
  for (std::size_t student = 0; student < report.rows.size(); ++student) {
    if (report.rows[student].standing == Standing::missing) absent.push_back(student);
  }
  if (absent.empty()) return "";
  return "<p>" + links_to(report, absent) + "</p>\n<p class=\"dim\">Their cells are left as they were.</p>\n";
}

/// Full marks have a bar to themselves, at the top.
std::string distribution(const std::vector<double>& scores, int max_score) {
  if (scores.empty() || max_score == 0) return "";
  const int width = (max_score + bands - 1) / bands;
  const int top = (max_score + width - 1) / width;
  std::vector<int> counts(top + 1);
  for (const double score : scores) ++counts[score >= max_score ? top : static_cast<int>(score) / width];
  std::string markup;
  for (int band = top; band >= 0; --band) {
    const int least = std::min(band * width, max_score), most = std::min(least + width, max_score) - 1;
    markup += fmt::format("<dt class=\"number\">{}</dt><dd><i style=\"width: {:.1f}%\"></i>{}</dd>\n",
                          most > least ? fmt::format("{} to {}", least, most) : std::to_string(least),
                          88.0 * counts[band] / std::ranges::max(counts), counts[band]);
  }
  return "<p class=\"dim\">How many students have each score.</p>\n<dl class=\"bars\">\n" + markup + "</dl>\n";
}

std::string tasks_table(const ClassReport& report, const Scheme& scheme) {
  std::string head = "<th>Task</th>", rows;
  for (const char* name : {"Points", "Mean", "Full marks", "Some", "None", "Not started"}) head += number(name, "th");
  for (std::size_t index = 0; index < scheme.tasks().size(); ++index) {
    const course::Task& task = scheme.tasks()[index];
    std::vector<double> marks;
    for (const Marks& row : report.rows) {
      if (row.tasks[index]) marks.push_back(*row.tasks[index]);
    }
    const long full = std::ranges::count(marks, task.max_score()), zeros = std::ranges::count(marks, 0);
    const long unstarted =
        std::min<long>(zeros, report.not_started.contains(task.id()) ? report.not_started.at(task.id()) : 0);
    rows += fmt::format("<tr><td><code>{}</code>{}</td>{}{}{}{}{}{}</tr>\n", report::html_text(task.id()),
                        scheme.counts(task) ? "" : " <span class=\"dim\">(not counted)</span>",
                        number(task.max_score()), number(mean_of(marks)), number(full),
                        number(marks.size() - full - zeros), number(zeros - unstarted), number(unstarted));
  }
  return table(head, rows);
}

std::string commonest_mistakes(const ClassReport& report) {
  std::vector<std::pair<std::size_t, std::string>> entries;
  entries.reserve(report.mistakes.size());
  for (const auto& [key, mistake] : report.mistakes) {
    entries.emplace_back(mistake.students.size(),
                         fmt::format("<dt>{}: <code>{}</code> in {}</dt>\n<dd>Such as: {}</dd>\n"
                                     "<dd class=\"dim\"><details><summary>Who, and what they should read</summary>"
                                     "<code>{}</code><br>{}</details></dd>\n",
                                     counted(mistake.students.size(), "student"), report::html_text(key.second),
                                     report::html_text(key.first), report::html_prose(mistake.example),
                                     report::html_text(mistake.reading), links_to(report, mistake.students)));
  }
  std::ranges::stable_sort(entries, std::greater(), [](const auto& one) { return one.first; });
  entries.resize(std::min(entries.size(), most_mistakes));
  std::string markup;
  for (const auto& one : entries) markup += one.second;
  return markup.empty() ? "" : "<dl class=\"looks\">\n" + markup + "</dl>\n";
}

std::string identical_files(const ClassReport& report) {
  std::string items;
  for (const auto& [answer, students] : report.authors) {
    if (students.size() > 1)
      items += fmt::format("<li>{}: {}</li>\n", report::html_text(answer.task), links_to(report, students));
  }
  if (items.empty()) return "";
  return "<p class=\"dim\">Short answers can be equal by chance. For near copies, give <code>sources/</code> to a "
         "similarity checker.</p>\n<ul>\n" +
         items + "</ul>\n";
}

std::string students_table(const ClassReport& report, const Scheme& scheme, bool with_bonus) {
  std::string head = "<th>Student</th><th>Id</th>" + number("Score", "th") + "<th>Status</th>", rows;
  for (const course::Task& task : scheme.tasks()) head += number(task.name, "th");
  for (const Marks& row : report.rows) {
    rows +=
        fmt::format("<tr><td>{}</td><td>{}</td>{}<td>{}{}</td>", link_to(row), report::html_text(row.student.id),
                    number(row.score), name_of(row.standing), row.student.late.value_or(false) ? ",&nbsp;late" : "");
    for (const std::optional<double>& mark : row.tasks) rows += number(mark);
    rows += (with_bonus ? number(row.bonus) : "") + "</tr>\n";
  }
  return table(head + (with_bonus ? number("Bonus", "th") : ""), rows);
}

std::string method(const ClassReport& report, const ClassPlan& plan, Origin platform) {
  const auto listed = [](const std::set<std::string>& names) { return join({names.begin(), names.end()}, " and "); };
  std::string text = fmt::format("A {} download, marked on the simulator with seed {}{}.", name_of(platform), plan.seed,
                                 plan.extra_tests ? " and your extra tests" : "");
  if (!report.gpus.empty()) text += " What passed also ran on: " + listed(report.gpus) + ".";
  if (!report.sandboxes.empty()) text += " Sandbox: " + listed(report.sandboxes) + ".";
  std::string markup = "<p class=\"dim\">" + report::html_text(text) + " This page is not for students.</p>\n";
  for (const std::string& notice : report.notices)
    markup += "<p class=\"warn\">" + report::html_prose(notice) + "</p>\n";
  return markup;
}

}  // namespace

std::string class_page(const ClassReport& report, const Scheme& scheme, const ClassPlan& plan, Origin platform) {
  constexpr std::string_view style =
#include "classroom.css.inc"
      ;
  const std::string body =
      "<h1>" + report::html_text(scheme.title) + "</h1>\n" + method(report, plan, platform) + figures(report, scheme) +
      section("For a person's look", looks(report)) + section("Nothing handed in", absentees(report)) +
      section("Changed by hand", changed_by_hand(report)) +
      section("Scores", distribution(report.scores(), scheme.max_score()) + tasks_table(report, scheme)) +
      section("Commonest mistakes", commonest_mistakes(report)) + section("Identical files", identical_files(report)) +
      section("Students", students_table(report, scheme, plan.on_gpu));
  return report::html_page("Class report: " + scheme.title, body, report::report_style().append(style));
}

}  // namespace cudalab::classroom
