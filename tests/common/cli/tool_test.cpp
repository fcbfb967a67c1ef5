#include "tool_test.hpp"

#include "toolchain/toolchain.hpp"

namespace cudalab {

ToolTest::ToolTest() {
  fs::copy(SOURCE_DIR "/tests/common/cli/course", root, fs::copy_options::recursive);
  fs::create_directory_symlink(SOURCE_DIR "/common", root / "common");
  fs::create_directory_symlink(SOURCE_DIR "/scripts", root / "scripts");
  // The driver is hidden from the tool, so that the tests are the same on a machine with a GPU.
  environment = {{"CUDALAB_ROOT", root}, {"CUDALAB_NO_BUILD", "1"}, {"CUDA_VISIBLE_DEVICES", ""}};
}

Command ToolTest::command(const std::vector<std::string>& arguments) const {
  Command command{{BUILD_DIR "/bin/cudalab"}, root, environment};
  append(command, arguments);
  return command;
}

nlohmann::json ToolTest::written_json() const { return nlohmann::json::parse(read("out.json")); }

void ToolTest::hand_in(const std::string& task, const std::string& from, const std::string& to) const {
  const std::string solution = read("solutions/90-harness/" + task + ".cu");
  ASSERT_PRED2(contains, solution, from);
  write("labs/90-harness/" + task + ".cu", replace_all(solution, from, to));
}

void ToolTest::pretend_to_have_a_gpu() {
  environment["LD_LIBRARY_PATH"] = MOCK_DRIVER_DIR ":" BUILD_DIR "/lib/simulator";
}

}  // namespace cudalab
