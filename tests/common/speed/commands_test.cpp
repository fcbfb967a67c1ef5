// The built tool on the small course, to which timing/ is added as an instructor would add it.

#include <future>

#include "cli/installation.hpp"
#include "cli/tool_test.hpp"
#include "course/course.hpp"
#include "speed/answers.hpp"
#include "speed/bonus.hpp"
#include "toolchain/gpu_lock.hpp"

namespace cudalab {
namespace {

class Bench : public ToolTest {
 protected:
  Bench() { fs::copy(SOURCE_DIR "/tests/common/speed/timing", root / "tests/90-harness/timing"); }

  void edit(const std::string& name, const std::string& from, const std::string& to) const {
    const std::string file = "tests/90-harness/timing/" + name;
    ASSERT_PRED2(contains, read(file), from);
    write(file, replace_all(read(file), from, to));
  }

  Outcome bench(std::vector<std::string> words) const {
    words.insert(words.begin(), {"bench", "--json", "out.json"});
    return tool(words);
  }

  nlohmann::json checked_bonus(int status) {
    output = tool({"check", "90/copy-matrix", "--json", "out.json"});
    EXPECT_EQ(output.code, status) << output.output << output.errors;
    return written_json()["tasks"][0]["bonus"];
  }

  Outcome output;
};

TEST_F(Bench, WithoutAGpuGivesCountsAndPredictionsButNoMeasuredTimes) {
  write("solutions/90-harness/copy-matrix/1-same.cu", read("solutions/90-harness/copy-matrix.cu"));
  output = bench({"--solutions", "--ladder", "90/copy-matrix"});
  EXPECT_EQ(output.code, 0) << output.output << output.errors;
  EXPECT_PRED2(contains, output.output, "The times are predicted for the NVIDIA H200");
  const nlohmann::json json = written_json();
  EXPECT_TRUE(json["gpu"].is_null());
  EXPECT_TRUE(json["results"].empty());
  ASSERT_EQ(json["counts"].size(), 2);
  EXPECT_EQ(json["counts"][0]["rung"], "1-same");
  EXPECT_EQ(json["counts"][1]["launches"], 1);
  EXPECT_EQ(json["counts"][1]["global_load_sectors"], 32 * 32 / 8);
  ASSERT_EQ(json["predicted"].size(), 2);
  EXPECT_GT(json["predicted"][1]["ms"], 0);
  EXPECT_EQ(json["predicted"][0]["ms"], json["predicted"][1]["ms"]);
  EXPECT_TRUE(json["predicted"][1]["speed"].is_null());
}

TEST_F(Bench, PredictsForTheCardThatIsNamed) {
  edit("copy-matrix.yaml", "size: 64", "size: 16384\npredicted: 256");
  const auto predicted_ms = [&](const char* card) {
    output = bench({"--solutions", "--no-experiments", "--card", card, "90/copy-matrix"});
    return written_json()["predicted"][0]["ms"].get<double>();
  };
  // 2 GiB cannot pass through a T4's 320 GB/s any faster.
  EXPECT_GT(predicted_ms("T4"), 6.7);
  EXPECT_PRED2(contains, output.output, "Tesla T4 (not checked on hardware)");
  EXPECT_LT(predicted_ms("h200"), 3);
  EXPECT_PRED2(contains, bench({"--card", "t5"}).errors, "rtx4090");
}

TEST_F(Bench, ASliceMayHaveMoreThanItsShareOfTheMemorySystem) {
  edit("copy-matrix.yaml", "size: 64", "size: 16384\npredicted: 256\nslice: {sms: 2, memory_of: 2}");
  const auto predicted_ms = [&] {
    output = bench({"--solutions", "--no-experiments", "--card", "t4", "90/copy-matrix"});
    return written_json()["predicted"][0]["ms"].get<double>();
  };
  const double with_its_share = predicted_ms();
  EXPECT_GT(with_its_share, 6.7);
  edit("copy-matrix.yaml", "memory_of: 2", "memory_of: 16");
  EXPECT_LT(predicted_ms(), with_its_share);
}

TEST_F(Bench, CheckNamesTheRungAndKeepsThePredictedBonusApart) {
  edit("copy-matrix.yaml", "runs: 3", R"(recorded:
  - card: h200
    peer_us: 9
    rungs:
      - {name: 1-slow, us: 900, predicted_us: 900}
      - {name: 2-fair, us: 1, predicted_us: 50}
      - {name: solution, us: 1, predicted_us: 1})");
  hand_in("copy-matrix");
  EXPECT_TRUE(checked_bonus(0)["points"].is_null());
  const nlohmann::json predicted = written_json()["tasks"][0]["predicted"];
  EXPECT_EQ(predicted["rung"], "2-fair");
  EXPECT_EQ(predicted["points"], 2);
  EXPECT_EQ(written_json()["score"], 10);
}

TEST_F(Bench, GivesOneResultForATaskAtASizeThatFitsTheCard) {
  pretend_to_have_a_gpu();
  edit("copy-matrix.yaml", "size: 64", "size: 1024");
  write("solutions/90-harness/copy-matrix/1-same.cu", read("solutions/90-harness/copy-matrix.cu"));
  output = bench({"--solutions", "--ladder", "--no-experiments", "90", "90/copy-matrix"});
  EXPECT_EQ(output.code, 0) << output.output << output.errors;
  const nlohmann::json json = written_json();
  EXPECT_EQ(json["gpu"], "Mock GPU");
  ASSERT_EQ(json["results"].size(), 1);
  EXPECT_EQ(json["results"][0]["task"], "90/copy-matrix");
  EXPECT_EQ(json["results"][0]["size"], "128");
  EXPECT_EQ(json["results"][0]["peer"], "cudaMemcpy");
  EXPECT_GT(json["results"][0]["peer_ms"], 0);
  EXPECT_EQ(json["awkward"][0]["size"], "129");
  EXPECT_EQ(json["rungs"][0]["rung"], "1-same");
  EXPECT_TRUE(json["experiments"].empty());
}

TEST_F(Bench, SweepsEachPointThatFitsAndGivesTheRange) {
  pretend_to_have_a_gpu();
  edit("copy-matrix.cu", "explicit Copy(int size) :", "Copy(int size, const std::string& /*kind*/) :");
  edit("copy-matrix.cu", "cost(double side) {", "cost(double side, const std::string& /*kind*/) {");
  edit("copy-matrix.yaml", "runs: 3", R"(runs: 3
per: 1
sweep:
  - {size: 16}
  - {size: 256}
  - {size: 32, case: plain}
  - {size: 8, case: plain, shape: N by N})");
  const std::vector<std::string> words = {"--solutions", "--sweep", "--no-experiments", "90/copy-matrix"};
  output = bench(words);
  EXPECT_EQ(output.code, 0) << output.output << output.errors;
  EXPECT_PRED2(contains, output.output, "too little free memory for 256 x 256 floats");
  EXPECT_PRED2(contains, output.output, "Speed from ");
  const nlohmann::json json = written_json();
  ASSERT_EQ(json["sweep"].size(), 3);
  EXPECT_NEAR(json["sweep"][0]["rate"].get<double>() * json["sweep"][0]["ms"].get<double>(), 8 * 16 * 16 * 1000, 1);
  EXPECT_EQ(json["sweep"][1]["shape"], "32 x 32 floats, plain");
  EXPECT_EQ(json["sweep"][1]["case"], "plain");
  EXPECT_EQ(json["sweep"][2]["shape"], "8 by 8");
  for (const nlohmann::json& point : json["sweep"]) {
    EXPECT_LE(json["speed_ranges"][0]["lowest"], point["speed"]);
    EXPECT_GE(json["speed_ranges"][0]["highest"], point["speed"]);
  }
}

TEST_F(Bench, BlamesTheCourseForACaseThatTheProblemCannotTake) {
  pretend_to_have_a_gpu();
  edit("copy-matrix.yaml", "runs: 3", "runs: 3\nsweep: [{size: 16, case: thin}]");
  output = bench({"--solutions", "--sweep", "--no-experiments", "90/copy-matrix"});
  EXPECT_EQ(output.code, 2);
  EXPECT_PRED2(contains, written_json()["not_timed"][0]["why"].get<std::string>(), "constructor takes none");
}

TEST_F(Bench, WithoutAGpuListsThePointsOfASweepAndTimesNone) {
  edit("copy-matrix.yaml", "runs: 3", "runs: 3\nsweep: [{size: 16}]");
  output = bench({"--solutions", "--sweep", "--no-experiments", "90/copy-matrix"});
  EXPECT_EQ(output.code, 0) << output.output << output.errors;
  EXPECT_PRED2(contains, output.output, "a sweep needs a GPU");
  EXPECT_PRED2(contains, written_json()["not_timed"][0]["why"].get<std::string>(), "16 x 16 floats");
  EXPECT_FALSE(written_json().contains("sweep"));
}

TEST_F(Bench, TimesWhatItCanWithoutThePeersLibrary) {
  pretend_to_have_a_gpu();
  edit("copy-matrix.yaml", "runs: 3", "runs: 3\npeer_libraries: [not_installed]");
  hand_in("copy-matrix");
  output = bench({"90/copy-matrix"});
  EXPECT_EQ(output.code, 0) << output.output << output.errors;
  EXPECT_PRED2(contains, output.output, "Speed bonus not run: cudaMemcpy is not installed");
  EXPECT_GT(written_json()["results"][0]["ms"], 0);
  EXPECT_TRUE(written_json()["results"][0]["peer_ms"].is_null());
}

TEST_F(Bench, APeerThatDoesNotCompileIsAtFaultOnlyIfItsLibraryIsThere) {
  pretend_to_have_a_gpu();
  hand_in("copy-matrix");
  const std::string peer = "tests/90-harness/timing/copy-matrix.peer.cu";
  write(peer, "#if __has_include(<not_installed.h>)\n" + read(peer) + "#endif\n");
  edit("copy-matrix.yaml", "runs: 3", "runs: 3\npeer_libraries: [not_installed]");
  EXPECT_PRED2(contains, bench({"90/copy-matrix"}).output, "Speed bonus not run: cudaMemcpy is not installed");
  edit("copy-matrix.yaml", "[not_installed]", "[m]");
  output = bench({"90/copy-matrix"});
  EXPECT_EQ(output.code, 2);
  EXPECT_PRED2(contains, output.output + output.errors, "copy-matrix.peer.cu does not build");
}

TEST_F(Bench, SendsNothingToTheGpuThatFailedOnTheSimulator) {
  pretend_to_have_a_gpu();
  hand_in("copy-matrix", "= in[row * columns + column]", "= 0");
  output = bench({"--no-experiments"});
  EXPECT_EQ(output.code, 1);
  EXPECT_PRED2(contains, output.output, "must first pass ./cudalab check 90/copy-matrix");
  EXPECT_TRUE(written_json()["results"].empty());
}

TEST_F(Bench, AChallengeThatIsNotStartedFailsOnlyWhenNamed) {
  ASSERT_EQ(tool({"starters"}).code, 0);
  EXPECT_EQ(bench({"--no-experiments"}).code, 0);
  EXPECT_EQ(written_json()["not_timed"][0]["why"], "it is not started");
  EXPECT_EQ(bench({"90/copy-matrix"}).code, 1);
}

TEST_F(Bench, RunsAnExperimentThatNeedsNoGpu) {
  output = bench({"90/squares"});
  EXPECT_EQ(output.code, 0) << output.output << output.errors;
  const nlohmann::json experiment = written_json()["experiments"][0];
  EXPECT_EQ(experiment["series"][0]["name"], "Area");
  EXPECT_EQ(experiment["series"][0]["points"][1]["ms"], 16);
  EXPECT_EQ(experiment["notes"][0], "No clock was read.");

  environment["SPOIL"] = "1";
  EXPECT_EQ(bench({"90/squares"}).code, 1);
  EXPECT_EQ(written_json()["experiments"][0]["series"].size(), 1);
  EXPECT_EQ(written_json()["experiments"][0]["notes"][0], "Spoilt gave a wrong answer: it is odd.");
}

TEST_F(Bench, NamesWhatIsWrongWithTheCallOrTheManifest) {
  EXPECT_PRED2(contains, bench({"90/values"}).errors,
               "90/values has nothing to time. These have: 90/copy-matrix, 90/squares");
  EXPECT_PRED2(contains, bench({"--device", "gpu"}).errors, "needs a GPU");
  edit("copy-matrix.yaml", "points: 7", "points: 1");
  output = bench({});
  EXPECT_EQ(output.code, 2);
  EXPECT_PRED2(contains, output.errors, "copy-matrix.yaml:11");
}

TEST_F(Bench, CheckShowsTheBonusAsNotRunWithoutAGpu) {
  hand_in("copy-matrix");
  const nlohmann::json bonus = checked_bonus(0);
  EXPECT_EQ(bonus["status"], "not-run");
  EXPECT_TRUE(bonus["points"].is_null());
  EXPECT_EQ(bonus["max_points"], 7);
  EXPECT_PRED2(contains, output.output, "there is no predicted bonus");
}

TEST_F(Bench, CheckKeepsTheBonusOutOfTheScore) {
  pretend_to_have_a_gpu();
  hand_in("copy-matrix");
  EXPECT_EQ(checked_bonus(0)["points"], 2);
  EXPECT_EQ(written_json()["score"], 10);
  EXPECT_EQ(written_json()["max_score"], 10);
  EXPECT_PRED2(contains, output.output, "speed bonus 2/7");
}

TEST_F(Bench, CheckTimesOnlyAnAnswerWithFullMarks) {
  pretend_to_have_a_gpu();
  hand_in("copy-matrix", "row < rows && column < columns", "true");
  const nlohmann::json bonus = checked_bonus(1);
  EXPECT_EQ(bonus["status"], "refused");
  EXPECT_EQ(bonus["points"], 0);
}

TEST_F(Bench, TheBonusIsBuiltAndTimedInsideTheSandbox) {
  toolchain::Toolchain toolchain = cli::find_toolchain("sim");
  const sandbox::SandboxSearch search = toolchain.find_sandbox({root});
  if (search.sandbox.kind == sandbox::SandboxKind::none) GTEST_SKIP() << "not run: " << search.why_not;
  toolchain.sandbox = search.sandbox;
  toolchain.gpu = toolchain::Gpu{"Simulated", 90};
  toolchain.toolkit_libraries = toolchain.simulator;  // so that it plays the GPU

  // The file would neither build nor run if it could see the course.
  const std::string secret = '"' + (root / "course.yaml").string() + '"';
  grader::TaskResult result{.task = course::Course(root).task("90/copy-matrix"), .status = grader::Status::passed};
  speed::TimedAnswer answer = speed::read_answer(root, result.task, root / "solutions");
  std::string& text = answer.sources.front().text;
  text += "#include <unistd.h>\nstatic int peeked = access(" + secret + ", R_OK) == 0 && (_exit(1), true);\n";
  if (search.sandbox.kind == sandbox::SandboxKind::other_user) {
    fs::permissions(root, fs::perms::owner_all);  // GCC stops at a closed file, even in __has_include
  } else {
    text += "#if __has_include(" + secret + ")\n#error\n#endif\n";
  }
  speed::award_speed_bonus({toolchain, root}, answer.sources, result);
  EXPECT_EQ(result.bonus->points, 2) << result.bonus->summary;
}

TEST(GpuLock, IsHeldByOneAtATime) {
  std::optional<toolchain::GpuLock> first(std::in_place);
  std::future<void> second = std::async(std::launch::async, [] { const toolchain::GpuLock lock; });
  EXPECT_EQ(second.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
  first.reset();
  second.get();
}

}  // namespace
}  // namespace cudalab
