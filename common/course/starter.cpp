#include "course/starter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::course {
namespace {

constexpr std::string_view starter_marker = "// <starter>";

/// If both markers of a pair are mistyped, nothing else shows that the solution is in the starter.
bool resembles_a_marker(std::string_view line) {
  const std::size_t opening = std::min(line.find("//"), line.find("/*"));
  if (opening == std::string_view::npos) return false;
  std::string_view comment = line.substr(std::min(line.find_first_not_of("/* \t", opening), line.size()));
  const bool is_tag = comment.starts_with('<');
  if (is_tag) comment = comment.substr(0, comment.find('>'));
  std::string letters = lower_case(comment);
  std::erase_if(letters, [](char sign) { return sign < 'a' || sign > 'z'; });
  for (const char* word : {"begin", "start", "endof", "end"}) letters = replace_all(letters, word, "");
  if (!is_tag) return letters == "solution" && trim(line.substr(0, opening)).empty();
  const bool closes = comment.starts_with("</") && !line.substr(opening).starts_with("///");  // Doxygen has tags
  return closes || letters.starts_with("solution") || (letters.starts_with('s') && nearest(letters, {"solution"}));
}

std::string starter_lines(const std::string& solution_block) {
  std::string kept;
  for (const std::string& line : split_lines(solution_block)) {
    if (!trim(line).starts_with(starter_marker)) continue;
    const std::size_t indentation = line.find(starter_marker);
    std::string_view text = std::string_view(line).substr(indentation + starter_marker.size());
    if (text.starts_with(' ')) text.remove_prefix(1);
    if (!text.empty()) kept.append(line, 0, indentation).append(text);
    kept += '\n';
  }
  return kept;
}

}  // namespace

std::vector<Passage> split_solution(std::string_view solution, const std::string& file) {
  std::vector<Passage> passages(1);
  int number = 0;
  for (const std::string& line : split_lines(solution)) {
    ++number;
    const bool inside = passages.back().is_solution;
    if (trim(line) == (inside ? "// </solution>" : "// <solution>")) {
      passages.push_back({!inside, number + 1, ""});
    } else if (contains(line, "<solution>") || contains(line, "</solution>") ||
               (!inside && (contains(line, starter_marker) || resembles_a_marker(line)))) {
      throw SetupError(
          fmt::format("{}:{}: this marker is mistyped or out of place. `// <solution>` and `// </solution>` each stand "
                      "alone on a line, in "
                      "pairs, with any `// <starter>` lines between them",
                      file, number));
    } else {
      passages.back().text += line + "\n";
    }
  }
  if (passages.back().is_solution) {
    throw SetupError(fmt::format("{}:{}: this `// <solution>` is never closed", file, passages.back().first_line - 1));
  }
  return passages;
}

std::string derive_starter(std::string_view solution, const std::string& file) {
  std::string starter;
  for (const Passage& passage : split_solution(solution, file)) {
    starter += passage.is_solution ? starter_lines(passage.text) : passage.text;
  }
  return starter;
}

std::optional<std::string> pristine_starter(const fs::path& root, const Task& task, const std::string& file) {
  if (std::optional<std::string> kept = try_read_file(root / kept_starter(task, file))) return kept;
  const fs::path path = root / "solutions" / task.lab / file;
  const std::optional<std::string> solution = try_read_file(path);
  if (!solution) return std::nullopt;
  return derive_starter(*solution, display_path(path));
}

std::string required_starter(const fs::path& root, const Task& task, const std::string& file) {
  const std::optional<std::string> starter = pristine_starter(root, task, file);
  if (starter) return *starter;
  throw SetupError(
      fs::exists(root / "solutions")
          ? fmt::format("there is no solutions/{}/{} to make a starter from", task.lab, file)
          : fmt::format("{} is gone. Get it from a fresh copy of the course", kept_starter(task, file).string()));
}

fs::path kept_starter(const Task& task, const std::string& file) {
  return fs::path("tests") / task.lab / "starters" / (file + ".starter");
}

void require_solutions(const fs::path& root, std::string_view what) {
  if (fs::is_directory(root / "solutions")) return;
  throw SetupError(fmt::format(
      "{} needs the solutions, and this is the student edition, which has none. ./cudalab check grades your own work",
      what));
}

}  // namespace cudalab::course
