#include <gtest/gtest.h>

#include "grader/result.hpp"

namespace cudalab {
namespace {

course::Task task() {
  course::Task task;
  task.points = {
      {course::Part::ordinary, 8}, {course::Part::edge, 4}, {course::Part::clean, 2}, {course::Part::technique, 1}};
  return task;
}

grader::Verdict all_passed() {
  return {{{.part = course::Part::ordinary}, {.part = course::Part::edge}, {.part = course::Part::technique}}};
}

grader::Verdict with_failure(std::size_t test, const std::string& kind,
                             grader::TestState state = grader::TestState::failed) {
  grader::Verdict verdict = all_passed();
  verdict.tests[test].state = state;
  verdict.tests[test].failure = Finding{.kind = kind};
  return verdict;
}

TEST(Scoring, AllPartsMakeAPass) {
  EXPECT_EQ(grader::score(task(), all_passed()).score(), 15);
  EXPECT_EQ(grader::score(task(), all_passed()).status, grader::Status::passed);
}

TEST(Scoring, EveryPartNeedsTheOrdinaryCases) {
  EXPECT_EQ(grader::score(task(), with_failure(0, "wrong-answer")).score(), 0);
  EXPECT_EQ(grader::score(task(), with_failure(1, "wrong-answer")).score(), 11);
  EXPECT_EQ(grader::score(task(), with_failure(2, "over-budget")).score(), 14);
}

TEST(Scoring, OneFindingInManyTestsCostsTheCleanRunAndShowsOnce) {
  grader::Verdict verdict = all_passed();
  for (grader::TestRecord& test : verdict.tests)
    test.findings = {{.kind = "leak", .locations = {{.file = "a.cu", .line = 3}}}};
  const grader::TaskResult result = grader::score(task(), verdict);
  EXPECT_EQ(result.score(), 13);
  EXPECT_EQ(result.findings.size(), 1U);
}

TEST(Scoring, ASkippedTestIsNoPass) {
  grader::Verdict verdict = all_passed();
  verdict.tests[1].state = grader::TestState::skipped;
  const grader::TaskResult result = grader::score(task(), verdict);
  EXPECT_EQ(result.status, grader::Status::failed);
  EXPECT_FALSE(result.parts[1].judged);
}

TEST(Scoring, AnEndlessLoopIsATimeOutThatKeepsOtherPoints) {
  const grader::TaskResult result = grader::score(task(), with_failure(1, "endless-loop"));
  EXPECT_EQ(result.status, grader::Status::timeout);
  EXPECT_EQ(result.score(), 11);
}

TEST(Scoring, WhatCouldNotBeJudgedGetsNoMark) {
  EXPECT_EQ(grader::score(task(), with_failure(1, "unsupported", grader::TestState::unsupported)).status,
            grader::Status::not_run);
  EXPECT_EQ(grader::score(task(), with_failure(1, "grader-error", grader::TestState::broken)).status,
            grader::Status::grader_error);
  EXPECT_FALSE(grader::score(task(), {}).has_mark());
}

TEST(Scoring, PointsAndTestsMustMatch) {
  grader::Verdict no_edge_tests = all_passed();
  no_edge_tests.tests[1].part = course::Part::ordinary;
  EXPECT_EQ(grader::score(task(), no_edge_tests).status, grader::Status::grader_error);
  course::Task no_edge_points = task();
  no_edge_points.points.erase(course::Part::edge);
  EXPECT_EQ(grader::score(no_edge_points, all_passed()).status, grader::Status::grader_error);
}

TEST(Scoring, AVerdictSurvivesItsFileAndHalfOfOneIsNone) {
  const std::string text = to_json_text(with_failure(1, "race"));
  EXPECT_EQ(grader::score(task(), grader::parse_verdict(text).value()).findings.at(0).kind, "race");
  EXPECT_FALSE(grader::parse_verdict(text.substr(0, text.size() / 2)));
}

}  // namespace
}  // namespace cudalab
