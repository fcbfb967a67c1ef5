#include "instructor/selftest/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "course/starter.hpp"
#include "course/yaml.hpp"
#include "support/text.hpp"

namespace cudalab::selftest {
namespace {

/// One of the files that a student edits.
struct SolvedFile {
  std::string name;
  std::string shown;
  std::string text;

  bool operator==(const SolvedFile&) const = default;
};

/// The task's own file, then its others that have solution blocks.
std::vector<SolvedFile> read_solved_files(const fs::path& root, const course::Task& task) {
  std::vector<SolvedFile> files;
  for (const std::string& name : task.files) {
    const fs::path path = root / "solutions" / task.lab / name;
    const std::string text = read_file(path);
    if (files.empty() || contains(text, "<solution>")) files.push_back({name, display_path(path), text});
  }
  return files;
}

void replace_blocks(const course::YamlValue& list, std::vector<SolvedFile>& files) {
  const std::vector<course::YamlValue> blocks = list.items();
  std::size_t count = 0;
  for (const SolvedFile& file : files) count += course::split_solution(file.text, file.shown).size() / 2;
  if (blocks.size() != count)
    list.refuse(fmt::format("`blocks` lists {}, but the solution has {}", blocks.size(), count));
  auto block = blocks.begin();
  for (SolvedFile& file : files) {
    for (const course::Passage& passage : course::split_solution(std::exchange(file.text, ""), file.shown)) {
      file.text += passage.is_solution ? (block++)->text_or(passage.text) + "\n" : passage.text;
    }
  }
}

/// To the first file that holds its text.
void apply_edit(const course::YamlValue& edit, std::vector<SolvedFile>& files) {
  edit.allow_keys({"replace", "with"});
  const std::string old_text = edit["replace"].text();
  const auto file = std::ranges::find_if(files, [&](const SolvedFile& one) { return contains(one.text, old_text); });
  if (file == files.end()) edit.refuse(fmt::format("the solution does not hold `{}`", old_text));
  const std::size_t at = file->text.find(old_text);
  if (at != file->text.rfind(old_text)) edit.refuse(fmt::format("the solution holds `{}` more than once", old_text));
  file->text.replace(at, old_text.size(), edit["with"].text_or(""));
}

Answer read_answer(const course::YamlValue& value, const fs::path& root, const course::Task& task) {
  const std::vector<SolvedFile> solution = read_solved_files(root, task);
  const std::string name = value["name"].text();
  std::vector<SolvedFile> files = solution;
  if (value["file"]) files.front().text = read_file(root / "tests" / task.lab / value["file"].text());
  if (value["blocks"]) replace_blocks(value["blocks"], files);
  for (const course::YamlValue& edit : value["edits"].items()) apply_edit(edit, files);
  if (files == solution) value.refuse("this answer is the solution itself: give `edits`, `blocks` or `file`");

  Answer answer{.name = name, .source = files.front().text};
  for (std::size_t index = 1; index < files.size(); ++index) answer.other_files[files[index].name] = files[index].text;
  return answer;
}

bool holds_condition(std::string_view code) {
  const auto held = [&](const char* sign) { return contains(code, sign); };
  return std::ranges::any_of(std::initializer_list<const char*>{"if (", "for (", "while (", " ? ", " && ", " || "},
                             held);
}

std::vector<std::string> mutations_of(const std::string& line) {
  const std::string code = line.substr(0, line.find("//"));
  std::vector<std::pair<std::string, std::string>> swaps = {{"__syncthreads();", ";"},
                                                            {"barrier(CLK_LOCAL_MEM_FENCE);", ";"}};
  if (holds_condition(code)) {
    swaps.insert(swaps.end(), {{" < ", " <= "}, {" <= ", " <= 1 + "}, {" > ", " >= "}, {" >= ", " > "}});
  }
  std::vector<std::string> mutations;
  for (const auto& [from, to] : swaps) {
    for (std::size_t at = code.find(from); at != std::string::npos; at = code.find(from, at + 1)) {
      mutations.push_back(std::string(code).replace(at, from.size(), to));
    }
  }
  return mutations;
}

}  // namespace

Answers read_answers(const fs::path& root, const course::Task& task) {
  const fs::path tests = root / "tests" / task.lab;
  const course::YamlValue file = course::YamlValue::read(tests / "answers.yaml", 1);
  file.allow_keys({"format", "tasks"});
  const course::YamlValue entry = file["tasks"][task.name];
  entry.allow_keys({"wrong", "right", "harmless", "unfit", "main"});

  Answers answers;
  for (const course::YamlValue& item : entry["wrong"].items()) {
    item.allow_keys({"name", "file", "blocks", "edits", "diagnosis", "says", "score"});
    Answer& answer = answers.wrong.emplace_back(read_answer(item, root, task));
    answer.diagnosis = item["diagnosis"].text();
    answer.says = item["says"].text_or("");
    if (item["score"]) answer.score = item["score"].integer(0, task.max_score() - 1);
  }
  for (const course::YamlValue& item : entry["right"].items()) {
    item.allow_keys({"name", "file", "blocks", "edits"});
    answers.right.push_back(read_answer(item, root, task));
  }
  for (const course::YamlValue& item : entry["harmless"].items()) {
    item.allow_keys({"line", "reason"});
    if (item["reason"].text().empty()) item.refuse("say why this mutant is harmless");
    answers.harmless_lines.push_back(item["line"].text());
  }
  for (const course::YamlValue& item : entry["unfit"].items()) {
    item.allow_keys({"kind", "line", "reason"});
    if (item["reason"].text().empty()) item.refuse("say why this does not fit the task");
    answers.unfit.emplace_back(item["kind"].text(), item["line"].text_or(""));
  }
  const course::YamlValue main = entry["main"];
  main.allow_keys({"arguments", "provokes", "exit_code"});
  answers.main = {main["arguments"].texts(), main["provokes"].texts(),
                  main["exit_code"] ? main["exit_code"].integer(0, 255) : 0};
  return answers;
}

std::vector<Mutant> make_mutants(const std::string& solution, const std::string& file) {
  const std::vector<std::string> lines = split_lines(solution);
  std::vector<Mutant> mutants;
  for (const course::Passage& passage : course::split_solution(solution, file)) {
    if (!passage.is_solution) continue;
    int number = passage.first_line;
    for (const std::string& line : split_lines(passage.text)) {
      for (const std::string& mutation : mutations_of(line)) {
        std::vector<std::string> changed = lines;
        changed.at(number - 1) = mutation;
        mutants.push_back({number, std::string(trim(line)), std::string(trim(mutation)), join(changed, "\n") + "\n"});
      }
      ++number;
    }
  }
  return mutants;
}

}  // namespace cudalab::selftest
