#include "instructor/selftest/quotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "instructor/markdown/markdown.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::selftest {
namespace {

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

struct Shown {
  std::string command;
  std::string output;
};

std::vector<Shown> split_console(const std::string& text) {
  std::vector<Shown> shown;
  for (const std::string& line : split_lines(text)) {
    if (line.starts_with("$ ")) {
      shown.push_back({line.substr(2), ""});
    } else if (!shown.empty()) {
      shown.back().output += line + "\n";
    }
  }
  return shown;
}

/// Times are a GPU's, and recorded. So is whatever other programs print.
bool is_repeatable(const std::string& command) {
  return (command.starts_with("./cudalab run ") || command.starts_with("./cudalab check ")) &&
         !contains(command, "--device gpu");
}

/// A folder that looks like the checkout of a student who has solved everything, and may be written in.
class SolvedCheckout {
 public:
  SolvedCheckout(const fs::path& root, const fs::path& tool) {
    fs::create_symlink(tool, path() / "cudalab");
    for (const char* name : {"common", "scripts", "solutions", "tests"}) fs::create_symlink(root / name, path() / name);
    write_file(path() / "course.yaml", "format: 1\n");
    constexpr auto whole = fs::copy_options::recursive | fs::copy_options::overwrite_existing;
    fs::create_directory(path() / "handouts");
    if (fs::exists(root / "handouts/examples"))
      fs::copy(root / "handouts/examples", path() / "handouts/examples", whole);
    for (const char* name : {"labs", "solutions"}) fs::copy(root / name, path() / "labs", whole);
  }

  const fs::path& path() const { return folder_.path(); }

  std::string output_of(const std::string& command) const {
    std::map<std::string, std::string> environment = {{"CUDALAB_ROOT", path()}, {"CUDALAB_NO_BUILD", "1"}};
    for (const char* hidden : {"CUDA_VISIBLE_DEVICES", "DISPLAY", "WAYLAND_DISPLAY"}) environment[hidden] = "";
    return run_captured({{"sh", "-c", command + " 2>&1"}, path(), environment}, {.seconds = 300}).output;
  }

 private:
  TemporaryFolder folder_;
};

std::string check_console(const fs::path& root, const fs::path& tool, const std::vector<Shown>& shown) {
  const SolvedCheckout checkout(root, tool);
  for (const Shown& one : shown) {
    const std::string actual = checkout.output_of(one.command);
    const bool says_nothing = trim(one.output).empty();
    const std::string fault = says_nothing && !contains(actual, "cudalab: ")
                                  ? ""
                                  : misquotation(says_nothing ? "(no error)" : one.output, actual);
    if (!fault.empty()) return fmt::format("{}. `{}` prints:\n{}", fault, one.command, first_lines(actual, 60));
  }
  return "";
}

/// For the remark `run FILE with OLD => NEW`, where FILE may be followed by the command's other words.
std::string check_edited_run(const fs::path& root, const fs::path& tool, const markdown::Block& block) {
  const std::string remark = replace_all(block.remark, "\\n", "\n") + " ";
  const std::size_t with = remark.find(" with ");
  const std::size_t arrow = remark.find(" => ");
  if (with == std::string::npos || arrow == std::string::npos || arrow < with)
    return "the remark must read: run FILE with OLD => NEW";
  const SolvedCheckout checkout(root, tool);
  const fs::path file = checkout.path() / words_in(remark).at(1);
  const std::string source = read_file(file);
  const std::string old_text(trim(remark.substr(with + 5, arrow - with - 5)));
  if (!contains(source, old_text)) return fmt::format("the file does not hold `{}`", old_text);
  write_file(file, replace_all(source, old_text, trim(remark.substr(arrow + 4))));
  const std::string actual = checkout.output_of("./cudalab " + remark.substr(0, with));
  const std::string fault = misquotation(block.text, actual);
  return fault.empty() ? "" : fmt::format("{}. It prints:\n{}", fault, first_lines(actual, 60));
}

std::string check_message(const std::string& quoted, const std::vector<std::string>& messages) {
  const std::string headline = first_lines(quoted, 1);
  std::string fault = "no wrong answer of this lab gets a message that begins so";
  for (const std::string& message : messages) {
    const std::string difference = misquotation(quoted, message);
    if (difference.empty()) return "";
    if (misquotation(headline, message).empty())
      fault = fmt::format("{}. A wrong answer gets:\n{}", difference, message);
  }
  return fault;
}

bool is_experiment(const course::Course& course, const std::string& name) {
  const fs::path timing = course.root() / "tests" / course.lab(name.substr(0, 2)).name / "timing";
  return fs::exists(timing / (name.substr(3) + ".experiment.yaml"));
}

/// Every task, experiment and file that a command names must exist, also where the command cannot be run.
std::string check_names(const course::Course& course, const std::string& page) {
  std::vector<std::string> faults;
  for (std::size_t at = page.find("./cudalab "); at != std::string::npos; at = page.find("./cudalab ", at + 1)) {
    const std::vector<std::string> words = words_in(page.substr(at, page.find_first_of("`\n", at) - at));
    for (const std::string& word : words) {
      const bool is_in_a_lab = word.find_first_not_of("0123456789") == 2 && word[2] == '/';
      try {
        if (is_in_a_lab && !(words[1] == "bench" && is_experiment(course, word))) course.task(word);
        if (word.starts_with("handouts/")) read_file(course.root() / word);
      } catch (const SetupError& error) {
        faults.emplace_back(error.what());
      }
    }
  }
  return join(faults, "; ");
}

}  // namespace

std::string misquotation(const std::string& quoted, const std::string& actual) {
  const std::string text = " " + join(words_in(actual), " ") + " ";
  std::size_t at = 0;
  for (const std::string& line : split_lines(quoted)) {
    for (const std::string& part : split_lines(replace_all(replace_all(line, "// ...", "..."), "...", "\n"))) {
      const std::string words = join(words_in(part), " ");
      // Whole words, or 13 would pass for 136. Beside an ellipsis a word may be cut.
      const std::string wanted = contains(line, "...") || words.empty() ? words : " " + words + " ";
      at = text.find(wanted, at);
      if (at == std::string::npos) return fmt::format("this line is not there: {}", trim(line));
      at += words.size();
    }
  }
  return "";
}

std::vector<Trial> make_page_trials(const course::Course& course, const fs::path& page, const fs::path& tool,
                                    const std::vector<std::string>& messages) {
  const fs::path& root = course.root();
  const std::string text = read_file(root / page);
  std::vector<Trial> trials = {{"names", "", [=] { return TrialOutcome{check_names(course, text)}; }}};
  for (const markdown::Block& block : markdown::parse(text)) {
    const auto add = [&](const char* kind, const std::function<std::string()>& check) {
      trials.push_back({kind, fmt::format("at line {}", block.line), [check] { return TrialOutcome{check()}; }});
    };
    if (block.remark.starts_with("recorded")) continue;
    if (block.remark.starts_with("from: ")) {
      add("excerpt", [=] { return misquotation(block.text, read_file(root / block.remark.substr(6))); });
    } else if (block.remark.starts_with("run ")) {
      add("command", [=] { return check_edited_run(root, tool, block); });
    } else if (block.language == "text") {
      add("message", [=] { return check_message(block.text, messages); });
    } else if (block.language == "console") {
      std::vector<Shown> shown = split_console(block.text);
      std::erase_if(shown, [](const Shown& one) { return !is_repeatable(one.command); });
      if (!shown.empty()) add("command", [=] { return check_console(root, tool, shown); });
    }
  }
  return trials;
}

}  // namespace cudalab::selftest
