// CARD.csv holds the times of this folder's programs on that card.
#include <algorithm>
#include <cmath>
#include <map>

#include "simulated_run.hpp"

namespace simulator_tests {
namespace {

using Times = std::map<std::pair<std::string, std::string>, double>;

Times times_in(const std::string& csv) {
  Times times;
  for (const std::string& row : split(csv, '\n')) {
    const std::vector<std::string> cells = split(row, ',');
    if (cells.at(0) != "family") times[{cells[0], cells.at(1)}] = std::stod(cells.at(2));
  }
  return times;
}

Times predict(const std::string& program, const std::string& card) {
  const Outcome outcome =
      run_on_simulator({.program = kBuildDir / "timing" / program, .settings = {{"devices", {card}}}});
  EXPECT_EQ(outcome.exit_status, 0) << outcome.errors;
  return times_in(outcome.output);
}

void expect_agreement(const std::string& program, const std::string& card, std::size_t kernels,
                      double most_median_error) {
  const Times measured = times_in(read_file(kTestsDir / "timing" / (card + ".csv")));
  const Times predicted = predict(program, card);
  ASSERT_EQ(predicted.size(), kernels);
  std::vector<double> errors;
  std::string table;
  for (const auto& [name, time] : predicted) {
    errors.push_back(std::abs(time / measured.at(name) - 1));
    table += name.first + " " + name.second + ": " + std::to_string(time) + " for " +
             std::to_string(measured.at(name)) + "\n";
    for (const auto& [other, other_time] : predicted) {
      if (other.first != name.first || measured.at(name) < 1.25 * measured.at(other)) continue;
      EXPECT_GT(time, other_time) << name.first << ": " << name.second << " is slower than " << other.second;
    }
  }
  std::ranges::sort(errors);
  EXPECT_LE(errors[errors.size() / 2], most_median_error) << table;
  EXPECT_LE(errors[(errors.size() * 9 + 9) / 10 - 1], 0.4) << table;
}

TEST(Recordings, OfMemoryBoundKernelsArePredicted) { expect_agreement("memory", "h200", 19, 0.15); }
TEST(Recordings, OfComputeBoundKernelsArePredicted) { expect_agreement("compute", "h200", 16, 0.15); }
TEST(Recordings, OfTensorCoreKernelsArePredicted) { expect_agreement("tensor", "h200", 6, 0.20); }
TEST(Recordings, OfKernelsThatWaitArePredicted) { expect_agreement("waiting", "h200", 10, 0.20); }
TEST(Recordings, OfGridsWithIdleBlocksArePredicted) { expect_agreement("idle", "h100", 9, 0.15); }
TEST(Recordings, OfTheCoursesKernelsArePredicted) { expect_agreement("course", "h200", 30, 0.20); }

TEST(DeepRecordings, OfAnH100ArePredicted) {
  expect_agreement("memory", "h100", 19, 0.15);
  expect_agreement("compute", "h100", 16, 0.15);
  expect_agreement("waiting", "h100", 10, 0.20);
}

TEST(EventTimes, ShowCopiesAndOverlapAsAnH200Does) { expect_agreement("overlap", "h200", 7, 0.20); }

TEST(EventTimes, AreTheSameOnEveryRun) { EXPECT_EQ(predict("overlap", "default"), predict("overlap", "default")); }

}  // namespace
}  // namespace simulator_tests
