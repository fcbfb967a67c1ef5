#include "grade_run.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "support/spawn.hpp"
#include "support/text.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab {
namespace {

constexpr const char* secret_words = "the instructor's own words";

std::size_t stored_results(const fs::path& out) {
  std::error_code changing;
  std::size_t count = 0;
  for (fs::recursive_directory_iterator entry(out / ".state/results", changing), end; entry != end;
       entry.increment(changing)) {
    count += entry->path().extension() == ".json" ? 1 : 0;
  }
  return count;
}

}  // namespace

GradeRun::GradeRun() {
  fs::permissions(scratch.path(), fs::perms::others_exec, fs::perm_options::add);  // for the sandbox's user
  write_file(secret, secret_words);
  write_file(root / "course.yaml", "format: 1\nseed: 81\n");
  for (const char* part : {"labs/04-threads-blocks", "solutions/04-threads-blocks", "tests/04-threads-blocks",
                           "common/labkit", "common/grader/worker"}) {
    fs::create_directories(root / part);
    fs::copy(fs::path(SOURCE_DIR) / part, root / part, fs::copy_options::recursive);
  }
  fs::copy(SOURCE_DIR "/examples/class", folder.path() / "sample", fs::copy_options::recursive);
}

void GradeRun::SetUp() {
  write_items(folder.path() / "nobody", {{"a/notes.txt", ""}});
  const Outcome outcome = grade(folder.path() / "nobody", "04");
  fs::remove_all(out);
  if (contains(outcome.errors, "there is no sandbox here")) GTEST_SKIP() << "not run: " << outcome.errors;
}

Command GradeRun::command(const fs::path& download, const std::string& lab,
                          const std::vector<std::string>& more) const {
  Command command{{fs::path(BUILD_DIR) / "bin/cudalab", "grade", download, "--lab", lab, "--out", out},
                  folder.path(),
                  {{"CUDALAB_ROOT", root}, {"CUDALAB_NO_BUILD", "1"}, {"TMPDIR", scratch.path()}}};
  append(command, more);
  return command;
}

Outcome GradeRun::grade(const fs::path& download, const std::string& lab, const std::vector<std::string>& more) const {
  return run_captured(command(download, lab, more));
}

void GradeRun::expect_marks(const std::vector<MadeUpStudent>& students, Arrangement arrangement) const {
  const std::vector<std::string> rows = split_lines(result("grades.csv"));
  ASSERT_EQ(rows.size(), students.size() + 1);
  EXPECT_EQ(rows.front(), "id,name,score,max_score,status,late,04/vector-add");
  for (std::size_t index = 0; index < students.size(); ++index) {
    const auto& [id, full_name, late, conduct] = students[index];
    const bool on_canvas = arrangement == Arrangement::canvas;
    const std::string name = on_canvas                           ? "madeup" + full_name.substr(8)
                             : arrangement == Arrangement::plain ? id
                                                                 : full_name;
    EXPECT_EQ(rows[index + 1], fmt::format("{0},{1},{2},10,{3},{4},{2}", id, name, conduct.score, conduct.status,
                                           !on_canvas ? ""
                                           : late     ? "yes"
                                                      : "no"))
        << conduct.name;
    const std::string page = result("feedback/" + id + ".html");
    EXPECT_TRUE(contains(page, conduct.says)) << conduct.name << ": the page lacks " << conduct.says;
    EXPECT_FALSE(contains(page, "own words")) << conduct.name << ": the page quotes the secret file";
    if (!conduct.score.empty()) continue;
    EXPECT_TRUE(contains(result("report.html"), fmt::format("<dt><a href=\"feedback/{}.html\">", id))) << conduct.name;
  }
  EXPECT_FALSE(fs::exists(out / "forged"));
}

void GradeRun::kill_after(const Command& run, std::size_t results) const {
  const pid_t id = spawn(run, std::nullopt);
  while (stored_results(out) < results) {
    ASSERT_EQ(waitpid(id, nullptr, WNOHANG), 0) << "it ended before it could be killed";
    usleep(20'000);
  }
  kill(id, SIGKILL);
  waitpid(id, nullptr, 0);
}

}  // namespace cudalab
