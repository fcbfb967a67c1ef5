#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cli/commands.hpp"
#include "cli/course_view.hpp"
#include "cli/installation.hpp"
#include "cli/keyboard.hpp"
#include "cli/own_work.hpp"
#include "cli/records.hpp"
#include "cli/saves.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::cli {
namespace {

constexpr int look_milliseconds = 150;
constexpr char saved = '\0';  // what a save counts as, among the keys

class Watch {
 public:
  Watch(const course::Course& course, std::vector<course::Task> tasks, std::size_t first, const std::string& device)
      : course_(course), tasks_(std::move(tasks)), current_(first), grading_(own_grading(course, device)) {}

  void run() {
    check_and_move_on();
    for (char key = wait(); key != 'q' && key != Keyboard::interrupt && key != Keyboard::end_of_input; key = wait()) {
      try {
        obey(key);
      } catch (const SetupError& error) {
        show_below(fmt::format("cudalab: {}\n", printable(error.what())));
      }
    }
  }

 private:
  const course::Task& task() const { return tasks_[current_]; }

  char wait() {
    Keyboard keyboard;
    for (;;) {
      if (const std::optional<char> key = keyboard.key(look_milliseconds)) {
        return static_cast<char>(std::tolower(static_cast<unsigned char>(*key)));
      }
      if (const std::optional<std::size_t> index = saves_.saved_task(current_)) {
        current_ = *index;
        return saved;
      }
    }
  }

  void obey(char key) {
    if (key == saved || key == 'c') return check_and_move_on();
    if (key == 'h') return show_below(render_hints(task(), record_hint(course_.root(), task()), "press h", style_));
    if (key == 'l') return show_below(render_lab(course_.root(), course_.lab(task().lab), task().id(), style_));
    if (key == 'n' || key == 'p') {
      current_ = (current_ + (key == 'n' ? 1 : tasks_.size() - 1)) % tasks_.size();
      check("");
      return show_below("");
    }
    if (key == 'r') {
      show_verdict();
      fmt::print("{}\n", style_.bold("./cudalab run " + task().id()));
      RunOptions options;
      options.names = {task().id()};
      run_command(options);
      fmt::print("\n");
      return show_keys();
    }
    if (key == 'x') {
      reset_command({.task = task().id()});
      saves_.accept(current_);
      verdict_ = render(check_own_work(grading_, task()));
      fmt::print("\n{}", verdict_);
      return show_keys();
    }
  }

  /// As `check` shows it, but with keys in place of commands.
  std::string render(const grader::TaskResult& result) const {
    const std::string id = result.task.id();
    const std::string text = replace_all(report::render_task(result, "", style_), "./cudalab hint " + id, "press h");
    return fmt::format("{}\n\n", trim(replace_all(text, fmt::format("  Again: ./cudalab check {}\n", id), "")));
  }

  /// Returns whether the task is done. `earlier` stays on the screen above it.
  bool check(std::string earlier) {
    verdict_ = std::move(earlier);
    show_verdict();
    fmt::print("{}\n", style_.dim(fmt::format("Checking {}...", task().id())));
    saves_.accept(current_);
    const grader::TaskResult result = check_own_work(grading_, task());
    verdict_ += render(result);
    return result.status == grader::Status::passed;
  }

  void check_and_move_on() {
    const std::size_t start = current_;
    bool done = check("");
    // Tasks that were skipped come after those ahead.
    for (std::size_t step = 1; done && step < tasks_.size(); ++step) {
      const std::size_t index = (start + step) % tasks_.size();
      if (!tasks_[index].required() || is_done(course_.root(), tasks_[index])) continue;
      current_ = index;
      done = check(verdict_);
    }
    show_below(done ? style_.good("Every required task is done.") + " n and p lead to the extras.\n" : "");
  }

  void show_verdict() const {
    const bool clears = report::is_terminal(stdout);
    fmt::print("{}{}", clears ? "\033[H\033[2J\033[3J" : "\n", verdict_);
  }

  void show_below(const std::string& text) const {
    show_verdict();
    if (!text.empty()) fmt::print("{}\n\n", trim(text));
    show_keys();
  }

  void show_keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, meaning] : {std::pair{"h", "hint"},
                                       {"r", "run main"},
                                       {"l", "this lab"},
                                       {"n", "next"},
                                       {"p", "previous"},
                                       {"c", "check"},
                                       {"x", "reset"},
                                       {"q", "quit"}}) {
      keys.push_back(fmt::format("{} {}", style_.bold(key), meaning));
    }
    const std::string file = display_path(course_.root() / "labs" / task().lab / task().file());
    fmt::print("{}Save {} to check it.\n{}\n", render_progress(course_.root(), tasks_, style_), style_.bold(file),
               join(keys, "  "));
  }

  const course::Course& course_;
  std::vector<course::Task> tasks_;
  std::size_t current_;
  grader::Grading grading_;
  SaveWatcher saves_{course_.root(), tasks_};
  report::Style style_{stdout};
  std::string verdict_;
};

}  // namespace

int watch_command(const WatchOptions& options) {
  const course::Course course(workspace_root());
  const course::Selection all = course.select({"all"});
  if (all.tasks.empty()) throw SetupError(all.faults.empty() ? "there is no task to watch" : all.faults.front());

  std::vector<course::Task> wanted = options.start.empty() ? all.tasks : course.select({options.start}).tasks;
  if (wanted.empty()) throw SetupError(fmt::format("{} has no task to watch", options.start));
  const auto unfinished = [&](const course::Task& task) { return task.required() && !is_done(course.root(), task); };
  const auto found = std::ranges::find_if(wanted, unfinished);
  const std::string first = (found == wanted.end() ? wanted.front() : *found).id();
  Watch(course, all.tasks, std::ranges::find(all.tasks, first, &course::Task::id) - all.tasks.begin(), options.device)
      .run();
  for (const std::string& fault : all.faults) fmt::print(stderr, "cudalab: {}\n", printable(fault));
  return all_is_well;
}

}  // namespace cudalab::cli
