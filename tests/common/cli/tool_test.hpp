#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/text.hpp"

namespace cudalab {

/// A private copy of the test course, in a folder whose name would break nvcc's command line.
class ToolTest : public testing::Test {
 protected:
  ToolTest();

  Command command(const std::vector<std::string>& arguments) const;
  Outcome tool(const std::vector<std::string>& arguments) const { return run_captured(command(arguments)); }
  /// What the tool wrote to out.json.
  nlohmann::json written_json() const;

  std::string read(const std::string& name) const { return read_file(root / name); }
  void write(const std::string& name, const std::string& text) const { write_file(root / name, text); }
  /// Puts a task's solution in labs/, with one change.
  void hand_in(const std::string& task, const std::string& from = "", const std::string& to = "") const;
  void pretend_to_have_a_gpu();

  TemporaryFolder folder;
  fs::path root = folder.path() / "a $course, copied";
  std::map<std::string, std::string> environment;
};

}  // namespace cudalab
