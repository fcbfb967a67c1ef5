#include "instructor/editions/pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "instructor/markdown/markdown.hpp"
#include "support/text.hpp"

namespace cudalab::editions {
namespace {

constexpr std::string_view readme_template =
#include "student-readme.md.in.inc"
    ;

constexpr std::string_view solutions_note =
    "> The solutions are left out here. Where this page names a file in `solutions/` or says `--solutions`, it means\n"
    "> the whole course, as an instructor has it.\n";

bool holds(const Edition& edition, const std::string& path) {
  const std::string folder = path.ends_with('/') ? path : path + "/";
  const auto next = edition.lower_bound(folder);
  return edition.contains(path) || (next != edition.end() && next->first.starts_with(folder));
}

/// The place of the `[` that the `]` at `close` belongs to.
std::size_t opening_bracket(const std::string& text, std::size_t close) {
  int depth = 0;
  for (std::size_t at = close + 1; at-- > 0;) {
    depth += (text[at] == ']') - (text[at] == '[');
    if (depth == 0) return at;
  }
  return std::string::npos;
}

/// Keeps the words of each link to a file that is left out. The text is edited in place, so that its layout stays.
std::string without_dead_links(const std::string& original, const fs::path& page, const Edition& edition,
                               const fs::path& root) {
  std::string text = original;
  markdown::parse(original, [&](const std::string& address) {
    const std::string written = address.substr(0, address.find('#'));
    const fs::path target = (page.parent_path() / written).lexically_normal();
    std::error_code too_long;
    if (written.empty() || written.starts_with('/') || holds(edition, target) || !fs::exists(root / target, too_long))
      return;
    const std::size_t close = std::min(text.find("](" + address + ")"), text.find("](" + address + " "));
    const std::size_t open = close == std::string::npos ? close : opening_bracket(text, close);
    if (open == std::string::npos) return;
    const std::size_t start = open > 0 && text[open - 1] == '!' ? open - 1 : open;
    text.replace(start, text.find(')', close) + 1 - start, text.substr(open + 1, close - open - 1));
  });
  return text;
}

void add_under_title(std::string& text, std::string_view note) {
  if (contains(text, note)) return;
  const std::size_t title_end = text.starts_with("# ") ? text.find('\n') : std::string::npos;
  if (title_end == std::string::npos) {
    text.insert(0, fmt::format("{}\n", note));
  } else {
    text.insert(title_end + 1, fmt::format("\n{}", note));
  }
}

}  // namespace

std::string handout_of(const course::Lab& lab) { return "handouts/" + lab.name + ".md"; }

std::string student_readme(const std::vector<course::Lab>& labs) {
  std::string rows;
  for (const course::Lab& lab : labs) {
    const auto required = std::ranges::count_if(lab.tasks, &course::Task::required);
    rows += fmt::format("| [{} {}]({}) | {} | {} |\n", lab.name.substr(0, 2), replace_all(lab.title, "|", "\\|"),
                        handout_of(lab), required, lab.tasks.size() - required);
  }
  return replace_all(replace_all(readme_template, "@TASK@", labs.front().tasks.front().id()), "@LABS@\n", rows);
}

void adapt_pages(Edition& edition, const fs::path& root, const std::vector<course::Task>& left_out) {
  for (auto& [path, file] : edition) {
    if (!path.ends_with(".md") || !(path.starts_with("handouts/") || path.starts_with("docs/"))) continue;
    std::string& text = file.content;
    const bool needs_solutions = contains(text, "solutions/") || contains(text, "--solutions");
    text = without_dead_links(text, path, edition, root);
    if (needs_solutions) add_under_title(text, solutions_note);

    std::vector<std::string> skipped;
    for (const course::Task& task : left_out) {
      if (path == task.handout || path == "handouts/" + task.lab + ".md") skipped.push_back("`" + task.id() + "`");
    }
    if (!skipped.empty()) add_under_title(text, fmt::format("> Your course leaves out {}.\n", join(skipped, ", ")));
  }
}

}  // namespace cudalab::editions
