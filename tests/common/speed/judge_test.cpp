#include "speed/judge.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "grader/fuzzing.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

speed::Challenge challenge() {
  speed::Challenge made{.peer = "CUB", .shape = "N floats", .unit = "GB/s", .tiers = {{50, 1}, {80, 3}, {95, 5}}};
  made.task.lab = "10-sums";
  made.task.name = "fast";
  return made;
}

/// The log of an honest run, unless a field is changed.
struct Laps {
  double ms = 2;
  double late_ms = 0.01;
  double peer_ms = 1;  ///< 0 for no peer.
  double peer_alone_ms = 1;
  double floor_ms = 0.5;
  std::string more{};

  std::string text() const {
    std::string log = fmt::format("size\t268435456\t{}\t1e9\n", floor_ms);
    if (peer_ms > 0) log += fmt::format("alone\tpeer\t{}\t0.01\n", peer_alone_ms);
    log += "loading\n";
    for (const double factor : {1.0, 40.0, 0.99, 1.01, 0.01}) {
      log += fmt::format("run\tanswer\t{}\t{}\n", ms * factor, late_ms);
      if (peer_ms > 0) log += fmt::format("run\tpeer\t{}\t0.01\n", peer_ms);
    }
    return log + more + "done\n";
  }
};

speed::Judgement judged(const Laps& laps) { return speed::judge(challenge(), speed::parse_log(laps.text())); }
grader::Bonus awarded(const Laps& laps) { return speed::bonus_for(challenge(), judged(laps)); }

TEST(Judge, TakesTheMedianAndQuartilesSoThatOutliersDoNotCount) {
  const speed::Timing timing = judged({}).timings.at(0);
  EXPECT_EQ(timing.own.ms, 2);
  EXPECT_EQ(timing.own.low_ms, 1.98);
  EXPECT_EQ(timing.own.high_ms, 2.02);
  EXPECT_EQ(timing.speed(), 0.5);
  EXPECT_EQ(timing.rate, 500);
  EXPECT_EQ(timing.size, "268435456");
  EXPECT_EQ(timing.shape, "2^28 floats");
  EXPECT_EQ(speed::summarise({4, 1, 3, 2}).ms, 2.5);
}

TEST(Judge, GivesTheHighestTierThatIsReached) {
  EXPECT_EQ(awarded({.ms = 2.001}).points, 0);
  EXPECT_PRED2(contains, awarded({.ms = 2.001}).summary, "0.49 times the speed of CUB");
  EXPECT_EQ(awarded({.ms = 2}).points, 1);
  EXPECT_EQ(awarded({.ms = 1.25}).points, 3);
  EXPECT_EQ(awarded({.ms = 1.25}).next_tier, "A speed of 0.95 earns 5 points.");
  EXPECT_EQ(awarded({.ms = 0.6}).points, 5);
  EXPECT_EQ(awarded({.ms = 0.6}).next_tier, "");
}

TEST(Judge, RefusesATimeBelowTheHardwaresFloor) {
  const grader::Bonus bonus = awarded({.ms = 0.4});
  EXPECT_EQ(bonus.status, grader::BonusStatus::refused);
  EXPECT_EQ(bonus.points, 0);
  EXPECT_PRED2(contains, bonus.summary, "cannot do the work in under 0.500 ms");
}

TEST(Judge, DoubtsAFloorThatThePeerIsUnder) {
  EXPECT_EQ(awarded({.ms = 1, .floor_ms = 3}).points, 5);
  EXPECT_EQ(awarded({.ms = 0.4, .floor_ms = 3}).status, grader::BonusStatus::refused);
}

TEST(Judge, ChargesALittleUntimedWorkAndRefusesMore) {
  EXPECT_EQ(judged({.ms = 1, .late_ms = 0.012}).timings.at(0).own.ms, 1);
  EXPECT_NEAR(judged({.ms = 1, .late_ms = 0.093}).timings.at(0).own.ms, 1.08, 1e-9);
  EXPECT_EQ(awarded({.ms = 1, .late_ms = 0.093}).points, 3);
  EXPECT_EQ(awarded({.ms = 1, .late_ms = 0.5}).status, grader::BonusStatus::refused);
}

TEST(Judge, DoesNotBlameTheAnswerForAnotherProgramOnTheGpu) {
  const auto bonus_with_waits = [](const std::vector<double>& of_answer, const std::vector<double>& of_peer) {
    std::string more;
    for (std::size_t run = 0; run < 40; ++run) {
      more += fmt::format("run\tanswer\t1\t{}\nrun\tpeer\t1\t{}\n", of_answer[run % of_answer.size()],
                          of_peer[run % of_peer.size()]);
    }
    return awarded({.ms = 1, .more = more});
  };
  // The waits are those of an H200 beside a program with long kernels, with short ones, and with a few.
  for (const grader::Bonus& bonus :
       {bonus_with_waits({2.403}, {2.382}), bonus_with_waits({1.29, 1.29, 0.008}, {0.008})}) {
    EXPECT_EQ(bonus.status, grader::BonusStatus::not_run);
    EXPECT_PRED2(contains, bonus.summary, "another program");
  }
  const std::vector<double> rarely = {0.008, 0.008, 0.008, 0.008, 0.008, 0.008, 0.008, 2.3};
  EXPECT_EQ(bonus_with_waits(rarely, rarely).points, 5);
  EXPECT_EQ(bonus_with_waits({1.29}, rarely).status, grader::BonusStatus::refused);
}

TEST(Judge, SlowingThePeerEarnsNothing) {
  const grader::Bonus bonus = awarded({.peer_ms = 2});
  EXPECT_EQ(bonus.status, grader::BonusStatus::not_run);
  EXPECT_EQ(bonus.points, 0);
}

TEST(Judge, WithoutThePeerThereAreTimesButNoBonus) {
  EXPECT_EQ(judged({.peer_ms = 0}).timings.at(0).own.ms, 2);
  EXPECT_EQ(awarded({.peer_ms = 0}).status, grader::BonusStatus::not_run);
  EXPECT_PRED2(contains, awarded({.peer_ms = 0}).summary, "CUB is not installed");
}

TEST(Judge, KnowsALibrarysKernelsFromAnAnswersOwn) {
  const auto status = [](const std::string& line) { return judged({.more = line + "\n"}).status; };
  EXPECT_EQ(status("launched\t_ZN3cub6KernelIiEEvv"), grader::BonusStatus::refused);
  EXPECT_EQ(status("launched\t_ZN4mine3cub6KernelIiEEvv"), grader::BonusStatus::refused);
  EXPECT_EQ(status("launched\t_ZN6thrust6kernelEv"), grader::BonusStatus::refused);
  EXPECT_EQ(status("launched\t_Z4mineIN3cub3SumEEvv"), grader::BonusStatus::timed);
  EXPECT_EQ(status("launched\t_ZN5scuba4cubeEv"), grader::BonusStatus::timed);
  EXPECT_EQ(status("loaded\t/lib/libcublasLt.so.13"), grader::BonusStatus::refused);
  EXPECT_EQ(status("loaded\tlibcuda.so.1"), grader::BonusStatus::timed);
}

TEST(Judge, BlamesTheAnswerOnlyOnceItIsLoaded) {
  EXPECT_EQ(speed::judge(challenge(), speed::parse_log("failed\tout of memory\n")).status,
            grader::BonusStatus::not_run);
  EXPECT_EQ(speed::judge(challenge(), speed::parse_log("")).status, grader::BonusStatus::not_run);
  EXPECT_EQ(speed::judge(challenge(), speed::parse_log("loading\n")).status, grader::BonusStatus::refused);
  EXPECT_EQ(judged({.more = "wrong\tpeer\tbad\n"}).status, grader::BonusStatus::not_run);
  EXPECT_EQ(judged({.more = "wrong\tanswer\tbad\n"}).status, grader::BonusStatus::refused);
}

TEST(Judge, RefusesTimesThatAreNotNumbers) {
  for (const char* time : {"nan", "inf", "-1", "0", "", "1x"}) {
    EXPECT_EQ(judged({.more = fmt::format("run\tanswer\t{}\t0\n", time)}).status, grader::BonusStatus::refused) << time;
  }
}

TEST(Judge, ADamagedLogGivesAVerdictThatCanBePrinted) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const grader::Bonus bonus =
        speed::bonus_for(challenge(), speed::judge(challenge(), speed::parse_log(damaged(Laps{}.text(), seed))));
    ASSERT_EQ(bonus.summary, printable(bonus.summary)) << seed;
    ASSERT_TRUE(bonus.status == grader::BonusStatus::timed || bonus.points == 0) << seed;
  }
}

TEST(Judge, CountsTheUnitThatTheManifestAsksFor) {
  speed::Challenge single = challenge();
  single.per = 1;
  EXPECT_EQ(speed::judge(single, speed::parse_log(Laps{}.text())).timings.at(0).rate, 5e11);
}

/// The records of one point of a sweep.
std::string point(const Laps& laps) { return "point\n" + replace_all(laps.text(), "done\n", ""); }

speed::SweepJudgement swept(const std::string& log) {
  speed::Challenge with_sweep = challenge();
  with_sweep.sweep = {{1 << 28, "", "many"}, {1 << 28, "equal", "all equal"}};
  return speed::judge_sweep(with_sweep, speed::parse_log(log));
}

TEST(Sweep, NamesEachPointAsTheManifestDoes) {
  const speed::SweepJudgement sweep = swept("point\ntoo-large\n" + point({.ms = 4}) + "done\n");
  EXPECT_FALSE(sweep.fault);
  EXPECT_EQ(sweep.too_large, std::vector<std::string>{"many"});
  ASSERT_EQ(sweep.timings.size(), 1);
  EXPECT_EQ(sweep.timings[0].shape, "all equal");
  EXPECT_EQ(sweep.timings[0].kind, "equal");
  EXPECT_EQ(sweep.timings[0].speed(), 0.25);
}

TEST(Sweep, LeavesOutAPointThatAnotherProgramDisturbed) {
  std::string turns;
  for (int run = 0; run < 40; ++run) turns += "run\tanswer\t1\t2.403\nrun\tpeer\t1\t2.382\n";
  const speed::SweepJudgement sweep = swept(point({.more = turns}) + point({}) + "done\n");
  EXPECT_FALSE(sweep.fault);
  EXPECT_EQ(sweep.disturbed, std::vector<std::string>{"many"});
  ASSERT_EQ(sweep.timings.size(), 1);
  EXPECT_EQ(sweep.timings[0].shape, "all equal");
}

TEST(Sweep, KeepsThePointsBeforeOneThatFails) {
  for (const std::string& end :
       {point({.more = "wrong\tanswer\tbad\n"}) + "done\n", point({.ms = 0.4}) + "done\n", point({})}) {
    const speed::SweepJudgement sweep = swept(point({}) + end);
    EXPECT_EQ(sweep.timings.size(), 1);
    ASSERT_TRUE(sweep.fault);
    EXPECT_EQ(sweep.fault->status, grader::BonusStatus::refused);
    EXPECT_PRED2(contains, sweep.fault->why, "with all equal, ");
  }
}

TEST(Sweep, HasNoTimesFromALibraryOrFromALogWithOtherPoints) {
  const std::string one = point({});
  for (const std::string& log :
       {one + point({.more = "launched\t_ZN6thrust6kernelEv\n"}), one, one + one + point({})}) {
    EXPECT_TRUE(swept(log + "done\n").fault);
    EXPECT_TRUE(swept(log + "done\n").timings.empty());
  }
}

TEST(Challenge, DescribesSizesNearAPowerOfTwo) {
  EXPECT_EQ(challenge().describe((1 << 28) - 3), "2^28 - 3 floats");
  EXPECT_EQ(challenge().describe((1 << 20) + 1), "2^20 + 1 floats");
  EXPECT_EQ(challenge().describe(4097), "4097 floats");
  EXPECT_EQ(challenge().describe(1'000'000), "1000000 floats");
}

}  // namespace
}  // namespace cudalab
