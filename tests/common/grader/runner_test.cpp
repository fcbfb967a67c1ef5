#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "fuzzing.hpp"
#include "grader/worker/messages.hpp"
#include "protocol/simulation.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/compile_errors.hpp"

namespace cudalab {
namespace {

Outcome shell(const std::string& script, const Limits& limits = {}) {
  return run_captured({{"sh", "-c", script}}, limits);
}

TEST(Process, CapturesBothStreamsAndTheStatus) {
  const Outcome outcome = shell("echo out; echo err >&2; exit 3");
  EXPECT_EQ(outcome.ending, Ending::exited);
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(outcome.output, "out\n");
  EXPECT_EQ(outcome.errors, "err\n");
}

TEST(Process, NamesTheSignalThatEndedIt) {
  const Outcome outcome = shell("kill -SEGV $$");
  EXPECT_EQ(outcome.ending, Ending::signalled);
  EXPECT_EQ(outcome.code, SIGSEGV);
}

TEST(Process, HasNoKeyboardToWaitFor) { EXPECT_EQ(shell("read line || echo end").output, "end\n"); }

TEST(Process, DoesNotGetAFileThatAnotherThreadIsWriting) {
  const TemporaryFolder folder;
  std::array<std::ofstream, 3> streams;  // the first two may get the numbers 3 and 4, which the child has anyway
  for (std::ofstream& stream : streams) stream.open(folder.path() / "marks.json");
  const std::string open_files = shell("ls -l /proc/$$/fd").output;
  EXPECT_PRED2(contains, open_files, "/dev/null");
  EXPECT_FALSE(contains(open_files, "marks.json")) << open_files;
}

TEST(Process, IsStoppedAtItsTimeLimit) { EXPECT_EQ(shell("sleep 100", {.seconds = 0.1}).ending, Ending::timeout); }

TEST(Process, KeepsOneMebibyteOfEndlessOutput) {
  const Outcome outcome = shell("exec yes", {.output_bytes = 4 * mebibyte});
  EXPECT_EQ(outcome.ending, Ending::too_much_output);
  EXPECT_EQ(outcome.output.substr(mebibyte), "\n[only the first 1 MiB was kept]\n");
}

TEST(Process, IsNotWaitedForThroughAChildItLeftBehind) {
  EXPECT_TRUE(shell("sleep 100 & exit 0", {.seconds = 50}).succeeded());
}

TEST(Process, RepliesMoreThanOnceWithSeparateOutput) {
  Process process({{"sh", "-c", "for word in one two; do head -c 1 <&3 >/dev/null; echo $word; printf x >&3; done"}});
  for (const char* expected : {"one\n", "two\n"}) {
    process.prompt();
    const Outcome outcome = process.wait({});
    EXPECT_EQ(outcome.ending, Ending::replied);
    EXPECT_EQ(outcome.output, expected);
  }
}

TEST(Process, AMissingProgramIsABrokenSetUp) { EXPECT_THROW(run_captured({{"/no/such/program"}}), SetupError); }

TEST(Parallel, FinishesInOrderAndPassesOnExceptions) {
  std::vector<std::size_t> order;
  run_in_parallel(50, 4, [](std::size_t) {}, [&](std::size_t index) { order.push_back(index); });
  EXPECT_EQ(order.size(), 50U);
  EXPECT_TRUE(std::is_sorted(order.begin(), order.end()));
  EXPECT_THROW(run_in_parallel(5, 2, [](std::size_t) { throw SetupError("no"); }), SetupError);
}

toolchain::Source source_of(const std::string& bytes) { return toolchain::make_source("a.cu", "labs/a.cu", bytes); }

TEST(Source, IsTheSameHoweverItWasSaved) {
  using namespace std::string_literals;
  const std::string expected = "a \u00e9\n";
  for (const std::string& bytes : {expected, "\uFEFFa \u00e9\r\n"s, "a \u00e9\r"s}) {
    EXPECT_EQ(source_of(bytes).text, expected);
    EXPECT_TRUE(source_of(bytes).repairs.empty());
  }
  for (const std::string& bytes : {"\xFF\xFE\x61\0 \0\xE9\0\r\0\n\0"s, "\xFE\xFF\0a\0 \0\xE9\0\n"s, "a\0 \0\xE9\0\n\0"s,
                                   "a \xE9\n"s, "a\u00A0\u00e9\u200B\n"s}) {
    EXPECT_EQ(source_of(bytes).text, expected);
    EXPECT_EQ(source_of(bytes).repairs.size(), 1U);
  }
}

TEST(Source, RefusesWhatIsHugeOrNoText) {
  EXPECT_PRED2(contains, source_of(std::string(mebibyte + 1, ' ')).refusal, "1 MiB");
  EXPECT_PRED2(contains, source_of(std::string("\177ELF\0\0\0", 7)).refusal, "not a text file");
}

TEST(Source, AnyBytesBecomeUtf8OrARefusalAndPrintSafely) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const std::string bytes = damaged("\uFEFFint caf\u00e9 = 1;\r\n// \u20AC \U0001F600 \033[31m\r\n", seed);
    const toolchain::Source source = source_of(bytes);
    EXPECT_TRUE(is_utf8(source.text) && !contains(source.text, "\r")) << seed;
    EXPECT_TRUE(is_utf8(printable(bytes)) && !contains(printable(bytes), "\033")) << seed;
  }
}

const std::string compiler_log = R"(src/a.cu(2): warning #177-D: variable "unused" was declared but never referenced
    int unused;
        ^

src/a.cu(1): error: identifier "x" is undefined
    x: error: y;
src/a.cu(1): error: identifier "x" is undefined
kit/labkit/check.hpp(9): error: not the student's
src/a.cu:2:10: fatal error: gone.h: No such file or directory
)";

TEST(CompileErrors, PointToTheStudentsOwnLinesOnce) {
  const std::vector<toolchain::Source> sources = {source_of("  first\nsecond\n")};
  const Finding finding = toolchain::explain_failed_build({Ending::exited, 1, "", compiler_log}, sources);
  ASSERT_EQ(finding.locations.size(), 2U);
  EXPECT_EQ(finding.locations[0].file, "labs/a.cu");
  EXPECT_EQ(finding.locations[0].source, "first");
  EXPECT_EQ(first_lines(finding.locations[0].note, 1), "identifier \"x\" is undefined");
  EXPECT_EQ(first_lines(finding.locations[1].note, 1), "gone.h: No such file or directory");
  EXPECT_EQ(toolchain::first_warnings(compiler_log, sources).at(0).line, 2);
}

TEST(CompileErrors, NameALimitThatWasPassed) {
  EXPECT_PRED2(
      contains,
      toolchain::explain_failed_build({Ending::exited, 1, "", "nvcc error : 'cicc' died due to signal 24"}, {}).message,
      "60 seconds");
  EXPECT_PRED2(contains, toolchain::explain_failed_build({Ending::exited, 1, "", "cc1plus: out of memory"}, {}).message,
               "2 GiB");
}

TEST(CompileErrors, AnyLogGivesSomethingToRead) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Finding finding =
        toolchain::explain_failed_build({Ending::exited, 1, "", damaged(compiler_log, seed)}, {source_of("x")});
    EXPECT_TRUE(!finding.locations.empty() || !finding.details.empty()) << seed;
  }
}

const std::string report =
    R"({"format": 1, "findings": [{"kind": "race", "confirmed": false}], "calls": {"cudaFree": 2},
  "kernels": [{"name": "k", "global_load_requests": 10,
               "lines": [{"prints": true, "global_load_requests": 5, "printing": {"global_load_requests": 3}}]}],
  "operations": [{"type": "copy", "direction": "host-to-device"}, {"type": "launch", "grid": [2, 3, 1]}]})";

TEST(Simulation, BudgetsLeaveOutWhatServesOnlyAPrintf) {
  const Simulation simulation = parse_simulation(report).value();
  EXPECT_EQ(simulation.count(&Counts::global_load_requests), 7U);
  EXPECT_FALSE(simulation.findings.at(0).confirmed);
  EXPECT_EQ(simulation.calls_to("cudaFree"), 2U);
  EXPECT_EQ(simulation.launches().at(0).blocks(), 6U);
  EXPECT_TRUE(simulation.copies("device-to-host").empty());
}

TEST(Simulation, ADamagedReportOrAnotherFormatIsNoReport) {
  EXPECT_FALSE(parse_simulation(R"({"format": 2})"));
  for (unsigned seed = 0; seed < 1000; ++seed) EXPECT_NO_THROW(parse_simulation(damaged(report, seed))) << seed;
}

TEST(Messages, SurviveTheTripAndRefuseTruncation) {
  worker::Reply reply;
  reply.arrays = {{"sum", Memory::device, worker::poisoned(9), true}};
  reply.result = "result";
  const std::string bytes = encode(reply);
  EXPECT_EQ(encode(worker::decode_reply(bytes).value()), bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(worker::decode_reply(bytes.substr(0, size)));
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const std::string changed = damaged(bytes, seed);
    if (const auto decoded = worker::decode_reply(changed)) {
      EXPECT_EQ(encode(*decoded).size(), changed.size()) << seed;
    }
  }
}

}  // namespace
}  // namespace cudalab
