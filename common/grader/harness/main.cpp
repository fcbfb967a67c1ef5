// The main of every autograder. It runs one task's suite against one worker, as a job file describes.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "grader/harness/session.hpp"

// Weak, since the tools' tests link the harness and have another.
[[gnu::weak]] int main(int argc, char** argv) {
  using namespace cudalab;
  const std::optional<grader::Job> job =
      argc == 2 ? grader::parse_job(try_read_file(argv[1]).value_or("")) : std::nullopt;
  if (!job) {
    fmt::print(stderr, "An autograder is started by the tool. Use: ./cudalab check LAB, or ./cudalab test LAB\n");
    return 2;
  }
  Session& state = session();
  state.job = *job;
  if (job->sandbox.user != 0) umask(S_IWGRP | S_IWOTH);  // another user must read what the tests write for it

  // GoogleTest also takes settings from the environment, and none of them may change a mark.
  for (const char* variable : {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX"}) unsetenv(variable);
  testing::InitGoogleTest();
  testing::GTEST_FLAG(filter) = job->suite + ".*";
  testing::GTEST_FLAG(repeat) = 1;
  testing::GTEST_FLAG(shuffle) = testing::GTEST_FLAG(fail_fast) = false;
  testing::GTEST_FLAG(break_on_failure) = testing::GTEST_FLAG(throw_on_failure) = false;
  const int status = RUN_ALL_TESTS();

  if (state.verdict.tests.size() != static_cast<std::size_t>(testing::UnitTest::GetInstance()->test_to_run_count())) {
    const std::string message = "every test of " + job->suite + " must be ORDINARY, EDGE, TECHNIQUE or LARGE";
    state.verdict.tests.push_back(
        {.state = grader::TestState::broken, .failure = Finding{.kind = kind::grader_error, .message = message}});
  }
  record_late_failures();
  write_file(job->verdict, to_json_text(state.verdict));
  return status;
}
