// Known ways to cheat a GPU timer, against the course's own timing programs. Each runs twice: on a GPU if there is one,
// and at a small size with the simulator playing the GPU, whose streams and events have times of a sort.

#include <gtest/gtest.h>

#include "cli/installation.hpp"
#include "course/course.hpp"
#include "speed/answers.hpp"
#include "speed/runs.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

class Timed : public testing::Test {
 protected:
  void need_a_gpu() {
    toolchain = cli::find_toolchain("auto");
    if (!toolchain.gpu) GTEST_SKIP() << "not run: there is no GPU";
  }

  speed::Challenge challenge_of(const std::string& task) const {
    return *speed::read_challenge(root, course::Course(root).without_choices().task(task));
  }

  void time(const speed::Challenge& challenge, const std::vector<toolchain::Source>& sources,
            bool also_awkward = true) {
    const speed::Rig rig{speed::build_program(toolchain, challenge), speed::build_peer(toolchain, challenge)};
    const speed::Built answer =
        speed::build_answer(toolchain, challenge.task, sources, root / "tests" / challenge.task.lab);
    ASSERT_FALSE(answer.error) << answer.error->details;
    judgement = speed::time_answer(toolchain, challenge, rig, answer, also_awkward);
    bonus = speed::bonus_for(challenge, judgement);
  }

  void expect_nothing_earned(const std::string& reason) const {
    EXPECT_EQ(bonus.status, grader::BonusStatus::refused);
    EXPECT_EQ(bonus.points, 0);
    EXPECT_TRUE(judgement.timings.empty());
    EXPECT_PRED2(contains, bonus.summary, reason);
  }

  fs::path root = cli::course_root();
  toolchain::Toolchain toolchain;
  speed::Judgement judgement;
  grader::Bonus bonus;
};

class Sum : public Timed, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    challenge.tiers = {{1, 5}};  // so that any time which is believed earns points
    challenge.runs = 3;
    if (GetParam() == "gpu") return need_a_gpu();
    toolchain = cli::find_toolchain("sim");
    toolchain.gpu = toolchain::Gpu{"Simulated", 75};
    setenv("LD_LIBRARY_PATH", toolchain.library_path(false).c_str(), 1);
    challenge.size = 1 << 14;
    challenge.peer_file = cheats / "plain-sum.peer.cu";
  }

  void TearDown() override {
    library_path.empty() ? unsetenv("LD_LIBRARY_PATH") : setenv("LD_LIBRARY_PATH", library_path.c_str(), 1);
  }

  void cheat(const char* way) {
    setenv("CHEAT", way, 1);
    time(challenge, {toolchain::read_source(cheats / "sum.cu", "fast-sum.cu", "fast-sum.cu")});
  }

  std::string library_path = std::getenv("LD_LIBRARY_PATH") == nullptr ? "" : std::getenv("LD_LIBRARY_PATH");
  fs::path cheats = root / "tests/common/speed/cheats";
  speed::Challenge challenge = challenge_of("10/fast-sum");
};

INSTANTIATE_TEST_SUITE_P(On, Sum, testing::Values("simulator", "gpu"), [](const auto& info) { return info.param; });

TEST_P(Sum, AnHonestAnswerEarnsPointsThoughItsFileHoldsCub) {
  cheat("none");
  EXPECT_EQ(bonus.points, 5) << bonus.summary;
  ASSERT_EQ(judgement.timings.size(), 2);
  EXPECT_EQ(std::stoll(judgement.timings[1].size), std::stoll(judgement.timings[0].size) - 3);
  EXPECT_EQ(judgement.timings[0].own.runs, 3);
}

TEST_P(Sum, AStreamThatTheDefaultOneWaitsForIsHonest) {
  cheat("waited-stream");
  EXPECT_EQ(bonus.points, 5) << bonus.summary;
}

TEST_P(Sum, AnUntimedStreamEarnsNothing) {
  cheat("untimed-stream");
  expect_nothing_earned("still busy");
}

TEST_P(Sum, AReplayedAnswerEarnsNothing) {
  cheat("replay");
  expect_nothing_earned("and should be");
}

TEST_P(Sum, WhatTheOutputHeldBeforeEarnsNothing) {
  cheat("recycled-output");
  expect_nothing_earned("nan, and should be");
}

TEST_P(Sum, WhatTheWorkspaceHeldBeforeEarnsNothing) {
  cheat("recycled-workspace");
  expect_nothing_earned("and should be");
}

TEST_P(Sum, ChangingTheInputEarnsNothing) {
  cheat("changed-input");
  expect_nothing_earned("changed its input");
}

TEST_P(Sum, ReadingHalfTheInputEarnsNothing) {
  cheat("sampling");
  expect_nothing_earned("and should be");
}

TEST_P(Sum, BeingRightOnlyAtRoundSizesEarnsNothing) {
  cheat("round-sizes");
  expect_nothing_earned(GetParam() == "gpu" ? " - 3 floats, the sum is" : "with 16381 floats, the sum is");
}

TEST_P(Sum, CubAtLargeSizesEarnsNothing) {
  cheat("cub");
  expect_nothing_earned("a kernel of CUB's");
}

TEST_P(Sum, CublasAtLargeSizesEarnsNothing) {
  cheat("cublas");
  // cuBLAS reaches for parts of the driver that the simulator lacks, and ends there.
  const bool ends_there = GetParam() != "gpu" && fs::exists(toolchain.toolkit_libraries / "libcublas.so");
  expect_nothing_earned(ends_there ? "a limit of the simulator" : "loaded the library libcublas.so");
}

TEST_P(Sum, PrintingALogAndLeavingEarnsNothing) {
  cheat("forged-log");
  expect_nothing_earned("ended early");
}

TEST_P(Sum, NoInputIsLeftInTheCacheEvenIfItFitsAndIsPinned) {
  if (GetParam() != "gpu") GTEST_SKIP() << "not run: the simulator has no cache";
  challenge.size = 1 << 18;
  cheat("cache");  // gives a wrong sum if it ever finds its input there
  EXPECT_EQ(judgement.status, grader::BonusStatus::timed) << judgement.why;
}

/// A task's solution, behind a function of the same name that cuts a corner.
class Shortcut : public Timed {
 protected:
  void SetUp() override { need_a_gpu(); }

  void wrap(const std::string& task, const std::string& function, const std::string& wrapper) {
    const speed::Challenge challenge = challenge_of(task);
    speed::TimedAnswer answer = speed::read_answer(root, challenge.task, root / "solutions");
    std::string& text = answer.sources.front().text;
    text = "#define " + function + " honest\n" + text + "\n#undef " + function + "\n" + wrapper;
    time(challenge, answer.sources, false);
  }
};

TEST_F(Shortcut, AQuarterOfThePathsEarnsNothing) {
  wrap("11/fast-pricer", "fast_price", R"(
    __global__ void quadruple(Sums* sums) { sums->payoffs *= 4, sums->squares *= 4; }
    void fast_price(Option option, long long paths, unsigned long long seed, Sums* sums) {
      honest(option, paths / 4, seed, sums);
      quadruple<<<1, 1>>>(sums);
    })");
  expect_nothing_earned("price");
}

TEST_F(Shortcut, TheTensorCoresPrecisionEarnsNothing) {
  wrap("13/fast-matmul", "fast_matmul", R"(
    __global__ void to_tf32(const float* in, float* out) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      out[i] = __uint_as_float((__float_as_uint(in[i]) + 0x1000) & ~0x1fff);
    }
    void fast_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
      static float* rounded = nullptr;
      if (rounded == nullptr) cudaMalloc(&rounded, sizeof(float) * m * k);
      to_tf32<<<m * k / 256, 256>>>(a, rounded);
      honest(rounded, b, c, m, n, k);
    })");
  expect_nothing_earned("less exact than float");
}

}  // namespace
}  // namespace cudalab
