// Each challenge's manifest holds the times of its rungs on a GPU.

#include <gtest/gtest.h>

#include <span>

#include "course/course.hpp"
#include "protocol/json.hpp"
#include "speed/plan.hpp"
#include "speed/prediction.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

std::vector<speed::Challenge> recorded_challenges() {
  std::vector<speed::Challenge> challenges = speed::make_plan(course::Course(SOURCE_DIR), {}).challenges;
  std::erase_if(challenges, [](const speed::Challenge& challenge) { return challenge.recordings.empty(); });
  return challenges;
}

void expect_agreement(const speed::Challenge& challenge, const speed::Recording& recording) {
  const TemporaryFolder folder;
  const Outcome outcome =
      run_captured({{fs::path(BUILD_DIR) / "bin/cudalab", "bench", "--solutions", "--ladder", "--no-experiments",
                     "--card", recording.card, "--json", folder.path() / "out.json", challenge.task.id()},
                    SOURCE_DIR,
                    {{"CUDALAB_ROOT", SOURCE_DIR}, {"CUDALAB_BUILD_DIR", BUILD_DIR}}});
  ASSERT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  const Json predicted = parse_json(read_file(folder.path() / "out.json"))["predicted"];
  ASSERT_EQ(predicted.size(), recording.rungs.size());
  for (std::size_t index = 0; index < predicted.size(); ++index) {
    const speed::Rung& rung = recording.rungs[index];
    const double ms = predicted[index]["ms"];
    EXPECT_EQ(predicted[index].value("rung", "solution"), rung.name);
    EXPECT_NEAR(ms / rung.ms, 1, 0.3) << rung.name;
    EXPECT_NEAR(ms / rung.predicted_ms, 1, 0.05) << rung.name << ": renew its predicted_us";
    for (std::size_t other = 0; other < predicted.size(); ++other) {
      if (rung.ms < 1.25 * recording.rungs[other].ms) continue;
      EXPECT_GT(ms, predicted[other]["ms"]) << rung.name << " is slower than " << recording.rungs[other].name;
    }
  }
}

class Ladder : public testing::TestWithParam<speed::Challenge> {};
using DeepLadder = Ladder;

TEST_P(Ladder, IsPredictedInTheRightOrderAndWithinThirtyPercent) {
  expect_agreement(GetParam(), GetParam().recordings.front());
}

TEST_P(DeepLadder, IsPredictedAsWellOnTheOtherCards) {
  ASSERT_GT(GetParam().recordings.size(), 1);
  for (const speed::Recording& recording : std::span(GetParam().recordings).subspan(1))
    expect_agreement(GetParam(), recording);
}

std::string name_of(const testing::TestParamInfo<speed::Challenge>& info) {
  return replace_all(info.param.task.name, "-", "_");
}

INSTANTIATE_TEST_SUITE_P(Every, Ladder, testing::ValuesIn(recorded_challenges()), name_of);
INSTANTIATE_TEST_SUITE_P(Deep, DeepLadder, testing::ValuesIn(recorded_challenges()), name_of);

}  // namespace
}  // namespace cudalab
