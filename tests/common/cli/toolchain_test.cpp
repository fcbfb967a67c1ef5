// A fault of the machine costs no marks, and a build is repeated exactly when something that it read has changed.

#include "tool_test.hpp"

namespace cudalab {
namespace {

/// The parameter is what nvcc gets with every call.
class BrokenToolchain : public ToolTest, public testing::WithParamInterface<const char*> {
 protected:
  BrokenToolchain() {
    hand_in("values");
    write("class/ada/values.cu", read("labs/90-harness/values.cu"));
    environment["NVCC_APPEND_FLAGS"] = GetParam();
  }
};

TEST_P(BrokenToolchain, CheckGivesNoMarkAndNamesIt) {
  const Outcome outcome = tool({"check", "90/values", "--json", "out.json"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_PRED2(contains, outcome.output, "the toolchain is broken");
  EXPECT_PRED2(contains, outcome.output, "/nvcc");
  EXPECT_TRUE(written_json()["tasks"][0]["score"].is_null());
}

TEST_P(BrokenToolchain, GradeWritesNoMarksAndNamesIt) {
  const Outcome outcome = tool({"grade", "class", "--lab", "90/values", "--out", "../results", "--trust"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_PRED2(contains, outcome.errors, "the toolchain is broken");
  EXPECT_FALSE(fs::exists(folder.path() / "results/grades.csv"));
}

TEST_P(BrokenToolchain, GradescopeGetsNoScoreAndNamesIt) {
  const Outcome outcome = tool({"gradescope", "class/ada", "../results/out.json"});
  if (contains(outcome.errors, "there is no sandbox")) GTEST_SKIP() << "not run: " << outcome.errors;
  const nlohmann::json results = nlohmann::json::parse(read("../results/out.json"));
  EXPECT_FALSE(results.contains("score"));
  EXPECT_PRED2(contains, results["output"].get<std::string>(), "the toolchain is broken");
}

INSTANTIATE_TEST_SUITE_P(
    Nvcc, BrokenToolchain,
    testing::Values("-include no-such-header.h", "-lno-such-library",
                    "-Xlinker --wrap=__cudaRegisterFunction,--defsym=__wrap___cudaRegisterFunction=abort"));

using Builds = ToolTest;

TEST_F(Builds, AFullDiskIsNamedAndCostsNoMarks) {
  hand_in("values", "#include", "// so that no earlier build serves: " + folder.path().string() + "\n#include");
  fs::create_directory(root / "small");
  Command run = command({"check", "90/values", "--json", "out.json"});
  run.environment["TMPDIR"] = root / "small";
  run.words.insert(run.words.begin(), {"unshare", "--map-root-user", "--mount", "sh", "-c",
                                       R"(mount -t tmpfs -o size=200k none "$TMPDIR" && exec "$@")", "sh"});
  const Outcome outcome = run_captured(run);
  if (!fs::exists(root / "out.json") && !outcome.errors.starts_with("cudalab"))
    GTEST_SKIP() << "not run: " << outcome.errors;
  EXPECT_PRED2(contains, replace_all(outcome.output, "\n  ", " "), "the disk is full");
  EXPECT_TRUE(written_json()["tasks"][0]["score"].is_null());
}

TEST_F(Builds, RunCompilesAgainOnlyWhenSomethingThatItReadHasChanged) {
  environment["CUDALAB_CACHE_DIR"] = root / "cache";
  write("work/a.cu", "#include <number #1.h>\nint main() { return NUMBER; }\n");
  write("more/number #1.h", "#define NUMBER 3\n");
  const auto result = [&] {
    tool({"run", "work/a.cu", "-I", "more", "--json", "out.json"});
    return written_json()["exit_code"];
  };
  const auto built_at = [&] {
    return fs::last_write_time(fs::directory_iterator(root / "cache/workers")->path() / "built");
  };
  ASSERT_EQ(result(), 3);
  const fs::file_time_type first = built_at();
  EXPECT_EQ(result(), 3);
  EXPECT_EQ(built_at(), first);

  write("more/number #1.h", "#define NUMBER 4\n");
  EXPECT_EQ(result(), 4);
  write("work/number #1.h", "#define NUMBER 5\n");  // it hides the other
  EXPECT_EQ(result(), 5);
}

TEST_F(Builds, AHostLineIsFoundWhereNvccSpellsItsPathInOctal) {
  write("zoë 2/文.cu", "cudaMalloc(&p, 4);\n");
  write("a.cu",
        "int main() {\nvoid* p;\n#line 1 \"" + root.string() + "/zo303253 2/346226207.cu\"\ncudaMalloc(&p, 4);\n}\n");
  tool({"run", "a.cu", "--json", "out.json"});
  EXPECT_EQ(written_json()["findings"][0]["locations"][0]["file"], "zoë 2/文.cu");
}

}  // namespace
}  // namespace cudalab
