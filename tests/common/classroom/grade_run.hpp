#pragma once

#include <gtest/gtest.h>

#include "made_up_class.hpp"
#include "support/process.hpp"

namespace cudalab {

/// Runs the built tool on the real course's lab 04, with course.yaml's defaults.
class GradeRun : public testing::Test {
 protected:
  GradeRun();
  /// Skips the test on a machine with no sandbox.
  void SetUp() override;

  Command command(const fs::path& download, const std::string& lab, const std::vector<std::string>& more = {}) const;
  Outcome grade(const fs::path& download, const std::string& lab, const std::vector<std::string>& more = {}) const;
  std::string result(const std::string& name) const { return try_read_file(out / name).value_or("no such file"); }

  /// Checks every student's row and page.
  void expect_marks(const std::vector<MadeUpStudent>& students, Arrangement arrangement) const;
  /// Ends a run with SIGKILL as soon as it has stored this many results.
  void kill_after(const Command& run, std::size_t results) const;

  TemporaryFolder folder;
  TemporaryFolder scratch;  ///< For what a killed run leaves.
  fs::path root = folder.path() / "course";
  fs::path out = folder.path() / "results";
  fs::path secret = folder.path() / "secret.txt";
};

}  // namespace cudalab
