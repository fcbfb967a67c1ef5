// Ctrl-C, and other ways in which a program ends early.

#include <unistd.h>

#include <csignal>

#include "tool_test.hpp"

namespace cudalab {
namespace {

class Interrupt : public ToolTest {
 protected:
  Interrupt() {
    fs::create_directory(temporary);
    environment["TMPDIR"] = temporary;
    std::signal(SIGINT, SIG_DFL);  // a shell has its background jobs ignore it
  }

  /// Signals the tool's process group, as a terminal does, once a file whose name begins so is in TMPDIR.
  Outcome interrupt(const std::vector<std::string>& arguments, const std::string& file) const {
    Command watched = command(arguments);
    const char* script =
        R"sh((until [ -n "$(find "$TMPDIR" -name "$0*")" ]; do sleep 0.05; done; kill -s INT 0) & exec "$@")sh";
    watched.words.insert(watched.words.begin(), {"sh", "-c", script, file});
    return run_captured(watched, {.seconds = 120});
  }

  fs::path temporary = folder.path() / "temporary";
};

TEST_F(Interrupt, RunReportsWhatItHasFoundSoFar) {
  write("a race.cu", R"(#include <unistd.h>
#include <cstdio>
#include <cstdlib>
__global__ void add(int* total) { *total += threadIdx.x; }
int main(int argc, char**) {
  int* total; cudaMalloc(&total, 4);
  cudaMemset(total, 1, 4);
  add<<<1, 64>>>(total); cudaDeviceSynchronize();
  if (argc > 1) _exit(0);
  chdir(getenv("TMPDIR")); fopen("ready", "w");
  for (;;) pause();
})");
  const Outcome outcome = interrupt({"run", "a race.cu", "--json", "out.json"}, "ready");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_PRED2(contains, outcome.errors, "You pressed Ctrl-C");
  EXPECT_PRED2(contains, outcome.errors, "a race.cu:7: cudaMemset sets each byte");
  ASSERT_EQ(written_json()["findings"].size(), 1U) << outcome.errors;
  EXPECT_EQ(written_json()["findings"][0]["kind"], "race");
  EXPECT_EQ(written_json()["kernels"][0]["launches"], 1);
  fs::remove(temporary / "ready");
  EXPECT_TRUE(fs::is_empty(temporary));

  tool({"run", "a race.cu", "--json", "out.json", "--", "leave-at-once"});
  EXPECT_EQ(written_json()["findings"][0]["kind"], "race");
}

TEST_F(Interrupt, CheckLeavesNoFilesWhileItCompilesOrJudges) {
  const std::string never_cached = "/* " + temporary.string() + " */";
  hand_in("values", "return a + b;", never_cached + "for (volatile int i = 1; i == 1;) {} return a + b;");
  for (const char* file : {"tmpxft", ".request"}) {
    const Outcome outcome = interrupt({"check", "90/values"}, file);
    EXPECT_EQ(outcome.ending, Ending::signalled) << file << outcome.output << outcome.errors;
    EXPECT_EQ(outcome.code, SIGINT) << file;
    EXPECT_TRUE(fs::is_empty(temporary)) << file;
  }
}

}  // namespace
}  // namespace cudalab
