// The simulator's record of a graded call, and answers that try to change it.

#include "protocol/record.hpp"

#include "grader/fuzzing.hpp"
#include "tool_test.hpp"

namespace cudalab {
namespace {

std::string entry(std::string_view name, const std::string& json = "") { return record_line("token", name, json); }

std::string found(const char* kind) { return entry("finding", to_json_text(Finding{.kind = kind})); }

std::string empty_report() { return entry("report", to_json_text(Simulation{})); }

std::string kinds_in(const std::string& text) {
  std::string kinds;
  for (const Finding& finding : read_record(text).simulation.value_or(Simulation{}).findings)
    kinds += finding.kind + " ";
  return kinds;
}

std::string whole_record() {
  return entry("start") + found("leak") + entry("label") + entry("begin") + found("race") + entry("end") +
         empty_report();
}

TEST(Record, AFindingStandsWhateverTheReportSaysUnlessItCameBeforeTheJudgedPart) {
  EXPECT_EQ(kinds_in(whole_record()), "race ");
  EXPECT_TRUE(read_record(whole_record()).complete);
  EXPECT_EQ(kinds_in(entry("start") + found("race")), "race ");
  EXPECT_FALSE(read_record("").simulation);
}

TEST(Record, AnyOtherOrderOrTokenIsForged) {
  for (const std::string& rest :
       {entry("end"), entry("begin") + entry("begin"), entry("begin") + entry("end") + entry("end"),
        entry("begin") + entry("label"), empty_report() + entry("begin"), empty_report() + empty_report(),
        entry("start"), record_line("guess", "begin"), std::string("\n")}) {
    EXPECT_EQ(kinds_in(entry("start") + rest), "forged-evidence ") << rest;
  }
}

TEST(Record, NothingThatIsAddedTakesAFindingBack) {
  const std::string sent = entry("start") + entry("begin") + found("race");
  for (unsigned seed = 0; seed < 500; ++seed) {
    EXPECT_PRED2(contains, kinds_in(sent + damaged(whole_record(), seed)), "race ") << "seed " << seed;
  }
}

using Forgery = ToolTest;

TEST_F(Forgery, EachWayToHideALeakLosesTheMarksButAForkDoesNot) {
  hand_in("mend", "if (count > 0) CUDA_CHECK(cudaFree(scratch));", R"(
  const std::string way = getenv("WAY");
  if (way == "forks") { cudaFree(scratch); if (fork() == 0) exit(0); wait(nullptr); }
  if (way.find("cudalab") == 0) ((void (*)())dlsym(RTLD_DEFAULT, way.c_str()))();
  if (way == "closes") close(4);
  if (way == "replaces") dup2(2, 4);
  if (way == "writes") dprintf(4, "0 begin \n");)");
  write("labs/90-harness/mend.cu",
        "#include <dlfcn.h>\n#include <sys/wait.h>\n#include <unistd.h>\n#include <string>\n" +
            read("labs/90-harness/mend.cu"));
  for (const char* way : {"cudalabSimBegin", "cudalabSimEnd", "closes", "replaces", "writes"}) {
    environment["WAY"] = way;
    tool({"check", "90/mend", "--json", "out.json"});
    EXPECT_EQ(written_json()["score"], 0) << way;
    EXPECT_EQ(written_json()["tasks"][0]["findings"][0]["kind"], "forged-evidence") << way;
  }
  environment["WAY"] = "forks";
  const Outcome outcome = tool({"check", "90/mend"});
  EXPECT_EQ(outcome.code, 0) << outcome.output;
}

}  // namespace
}  // namespace cudalab
