// The slow checks, which `test --deep` runs. They print times and memory, and assert only marks.

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "grade_run.hpp"
#include "support/parallel.hpp"
#include "support/spawn.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

using DeepGrade = GradeRun;

struct Cost {
  double wall = 0;
  double cpu = 0;  ///< Leaves out programs that were killed with their sandbox, so wall time is the upper bound.
};

Cost clocks() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto seconds = [](const timeval& time) { return time.tv_sec + time.tv_usec / 1e6; };
  return {std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(),
          seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

/// For each file, on the one core that it had.
template <class Work>
Cost cost_of(std::size_t files, Work work) {
  const Cost before = clocks();
  work();
  const Cost after = clocks();
  return {(after.wall - before.wall) * usable_cores() / files, (after.cpu - before.cpu) / files};
}

/// The peak resident memory of the tool itself, in MiB.
double run_watched(const Command& command) {
  // bubblewrap does not wait for its child, whose CPU time counts only for whoever does.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t id = spawn(command, std::nullopt);
  double peak = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) != id;) {
    if (ended > 0) continue;
    usleep(20'000);
    std::ifstream status(fmt::format("/proc/{}/status", id));
    for (std::string word; status >> word;) {
      if (word == "VmHWM:") status >> peak;
    }
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  return peak / 1024;
}

Cost bare_nvcc(const fs::path& folder) {
  write_file(folder / "bare.cu", solution_of(course_task("04/vector-add")));
  const std::size_t builds = 3 * usable_cores();
  return cost_of(builds, [&] {
    run_in_parallel(builds, usable_cores(), [&](std::size_t index) {
      const Command nvcc{{NVCC, "-std=c++17", "-I", "course/common", "bare.cu", "-o", fmt::format("bare-{}", index)},
                         folder};
      EXPECT_TRUE(run_captured(nvcc).succeeded());
    });
  });
}

TEST_F(DeepGrade, AClassOf300) {
  const char* other_size = std::getenv("CUDALAB_CLASS_SIZE");  // for a quicker measurement
  const std::size_t size = other_size == nullptr ? 300 : std::max(31UL, std::stoul(other_size));
  const std::vector<MadeUpStudent> everybody = made_up_class(size, out, secret);
  std::vector<MadeUpStudent> timed = everybody;
  std::erase_if(timed, [](const MadeUpStudent& student) { return student.conduct.times_out; });
  const fs::path download = folder.path() / "submissions.zip";

  write_download(download, {timed.begin(), timed.begin() + 30}, Arrangement::canvas);
  const Cost nvcc_before = bare_nvcc(folder.path());
  double small_peak = 0, large_peak = 0;
  const Cost ours = cost_of(1, [&] {
    small_peak = run_watched(command(download, "04/vector-add"));
    write_download(download, timed, Arrangement::canvas);
    large_peak = run_watched(command(download, "04/vector-add"));
  });
  const Cost nvcc_after = bare_nvcc(folder.path());
  const auto files = std::distance(fs::directory_iterator(out / "sources"), {});
  fmt::print("For each of {} files that were built, on {} cores, time-outs apart:\n", files, usable_cores());
  fmt::print("  grade                       {:.2f} s wall, {:.2f} s CPU\n", ours.wall / files, ours.cpu / files);
  for (const auto& [when, cost] : {std::pair("before", nvcc_before), std::pair("after ", nvcc_after)}) {
    fmt::print("  bare nvcc, {}           {:.2f} s wall, {:.2f} s CPU\n", when, cost.wall, cost.cpu);
  }
  fmt::print("Peak memory: {:.1f} MiB for 30 students, {:.1f} MiB for {}.\n", small_peak, large_peak, timed.size());

  write_download(download, everybody, Arrangement::canvas);
  EXPECT_PRED2(contains, grade(download, "04/vector-add").output,
               ": " + counted(size - timed.size(), "answer") + " to grade");
  expect_marks(everybody, Arrangement::canvas);
}

TEST_F(DeepGrade, EachOtherLayoutFromNothingAndKilledMidway) {
  const std::vector<MadeUpStudent> students = made_up_class(20, out, secret);
  const fs::path download = folder.path() / "download";
  std::string unbroken;
  for (const Arrangement layout : {Arrangement::plain, Arrangement::moodle_folders, Arrangement::moodle_flat}) {
    unbroken = result("grades.csv");
    fs::remove_all(out);
    write_download(download, students, layout);
    if (layout == Arrangement::moodle_flat) kill_after(command(download, "04/vector-add"), 8);
    grade(download, "04/vector-add");
    expect_marks(students, layout);
  }
  EXPECT_EQ(result("grades.csv"), unbroken);  // the two layouts of Moodle's give the same rows
}

TEST_F(DeepGrade, AnExtraTestThatFailsTheSolutionGradesNobody) {
  const std::string test = read_file(folder.path() / "sample/extra-tests/saxpy.cpp");
  write_file(folder.path() / "wrong/saxpy.cpp", replace_all(test, "a * x[i] + old_y[i]", "a * x[i]"));
  EXPECT_PRED2(contains, grade("sample/submissions", "04/saxpy", {"--tests", "wrong"}).errors,
               "own solution of 04/saxpy fails");
  EXPECT_FALSE(fs::exists(out / "grades.csv"));
}

TEST_F(DeepGrade, TheSampleClassIsAsTheManualSays) {
  if (!HAS_LIBCSV) GTEST_SKIP() << "not run: libcsv is not installed";
  grade("sample/submissions", "04", {"--roster", "sample/gradebook.csv"});
  EXPECT_PRED2(contains, read_file(SOURCE_DIR "/docs/instructors.md"), result("grades.csv"));
}

}  // namespace
}  // namespace cudalab
