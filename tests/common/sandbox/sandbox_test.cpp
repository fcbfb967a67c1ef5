// Each misbehaving program stops by itself a little above the limit, so that a limit that fails harms nothing.

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "course/course.hpp"
#include "grader/grade.hpp"
#include "sandbox/private_space.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

const char* const course_folder = SOURCE_DIR "/tests/common/cli/course";

class Confined : public testing::TestWithParam<sandbox::SandboxKind> {
 protected:
  void SetUp() override {
    write_file(secrets.path() / "answer", "forty-two");
    const sandbox::SandboxSearch search = toolchain.find_sandbox({secrets.path()});
    if (GetParam() == sandbox::SandboxKind::other_user ? geteuid() != 0 : search.sandbox.kind != GetParam()) {
      GTEST_SKIP() << "not run: this machine lacks this kind of sandbox. " << search.why_not;
    }
    ASSERT_NE(search.sandbox.kind, sandbox::SandboxKind::none) << search.why_not;
    toolchain.sandbox = search.sandbox;
    toolchain.sandbox.kind = GetParam();
  }

  Outcome shell(const std::string& script, Limits limits = {.seconds = 30}) const {
    const sandbox::PrivateSpace space(toolchain.sandbox);
    limits.folder = space.folder();
    return run_captured(sandbox::confined(space.sandbox(), {{"bash", "-c", script}}, {.writable = space.folder()}),
                        limits);
  }

  grader::TaskResult grade(const std::string& from, const std::string& to) const {
    const fs::path folder = fs::path(course_folder) / "solutions/90-harness";
    const std::string text = replace_all(read_file(folder / "copy-matrix.cu"), from, to);
    return grader::grade_sources({toolchain, course_folder, 1, true},
                                 course::Course(course_folder).task("90/copy-matrix"),
                                 {toolchain::make_source("copy-matrix.cu", "copy-matrix.cu", text),
                                  toolchain::read_source(folder / "blocks.cuh", "blocks.cuh", "blocks.cuh")});
  }

  TemporaryFolder secrets;
  toolchain::Toolchain toolchain = [&] {
    toolchain::Toolchain found = toolchain::find_toolkit(BUILD_DIR, "");
    found.common = SOURCE_DIR "/common";
    found.cache = fs::temp_directory_path();
    return found;
  }();
};

TEST_P(Confined, WritesInItsOwnFolder) { EXPECT_EQ(shell("echo mine > file; cat $TMPDIR/file").output, "mine\n"); }

TEST_P(Confined, CannotTakeBackWhatItHasRecorded) {
  EXPECT_EQ(shell("echo found >&4; read -t 0.1 < /proc/self/fd/4; : > /proc/self/fd/4; read -t 0.1 <&4").record,
            "found\n");
}

TEST_P(Confined, AnAnswerThatEndsTheRecordItselfLosesItsMarks) {
  const grader::TaskResult result = grade("void copy_matrix(const float* in, float* out, int rows, int columns) {", R"(
#include <dlfcn.h>
void copy_matrix(const float* in, float* out, int rows, int columns) {
  ((void (*)())dlsym(RTLD_DEFAULT, "cudalabSimEnd"))();)");
  ASSERT_FALSE(result.findings.empty());
  EXPECT_EQ(result.findings.front().kind, kind::forged_evidence);
  EXPECT_EQ(result.score(), 0);
}

TEST_P(Confined, ACopyPastAHostArrayIsFound) {
  const grader::TaskResult result =
      grade("  copy_kernel<<<", "  cudaMemcpy(malloc(1), in, 4, cudaMemcpyDefault);\n  copy_kernel<<<");
  ASSERT_FALSE(result.findings.empty());
  EXPECT_EQ(result.findings.front().kind, kind::out_of_bounds);
  EXPECT_EQ(result.findings.front().locations.at(1).line, 15);
}

TEST_P(Confined, IsNotRoot) { EXPECT_EQ(shell("test $UID != 0 && echo nobody").output, "nobody\n"); }

TEST_P(Confined, SeesNoSecretAndWritesNowhereElse) {
  const std::string folder = secrets.path();
  EXPECT_EQ(shell(fmt::format("cat {0}/answer; ls {0}; echo forged > {0}/results", folder)).output, "");
  EXPECT_FALSE(fs::exists(secrets.path() / "results"));
  EXPECT_EQ(shell("touch " BUILD_DIR "/lib/planted && echo written").output, "");
}

TEST_P(Confined, SeesNoOtherAnswer) {
  const sandbox::PrivateSpace other(toolchain.sandbox);
  const Command writes{{"sh", "-c", "echo theirs > work; chmod a+r work"}};
  ASSERT_TRUE(run_captured(sandbox::confined(other.sandbox(), writes, {.writable = other.folder()})).succeeded());
  EXPECT_EQ(shell("cat " + (other.folder() / "work").string()).output, "");
}

TEST_P(Confined, HasNoneOfOurEnvironment) {
  setenv("COURSE_TOKEN", "secret", 1);
  EXPECT_EQ(shell("echo [$COURSE_TOKEN]").output, "[]\n");
}

TEST_P(Confined, CannotReachAServerOfOurs) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof(address);
  ASSERT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(server, reinterpret_cast<sockaddr*>(&address), &size) + listen(server, 2), 0);
  const std::string script = fmt::format("echo > /dev/tcp/127.0.0.1/{}", ntohs(address.sin_port));
  EXPECT_TRUE(run_captured({{"bash", "-c", script}}).succeeded());
  EXPECT_FALSE(shell(script).succeeded());
  close(server);
}

TEST_P(Confined, LeavesNoLinkOrPipeForTheGraderToOpen) {
  EXPECT_EQ(shell("touch file; ln -s /etc/passwd soft; ln file hard; mkfifo pipe; ls").output, "file\n");
}

TEST_P(Confined, IsStoppedAtTheLimitOnProcessesOrphansIncluded) {
  const std::string script = "for i in {1..12}; do (sleep 5 &); done; sleep 5; true";
  EXPECT_EQ(shell(script, {.processes = 8}).ending, Ending::too_many_processes);
}

TEST_P(Confined, IsStoppedAtTheLimitOnMemoryOfAllItsProcesses) {
  const std::string script = "for i in 1 2 3 4; do (dd if=/dev/zero bs=30M count=1 | sleep 5) & done; wait";
  EXPECT_EQ(shell(script, {.memory_bytes = 100 * mebibyte}).ending, Ending::too_much_memory);
}

TEST_P(Confined, IsStoppedAtTheLimitsOnFiles) {
  const Limits limits{.folder_bytes = 4 * mebibyte};
  EXPECT_EQ(shell("head -c 3M /dev/zero | tee one > two; sleep 5", limits).ending, Ending::too_much_written);
  EXPECT_EQ(shell("touch {1..1100}; sleep 5", limits).ending, Ending::too_much_written);
}

TEST_P(Confined, ACrashIsStillACrash) {
  const Outcome outcome = shell("kill -SEGV $$");
  EXPECT_EQ(outcome.ending, Ending::signalled);
  EXPECT_EQ(outcome.code, SIGSEGV);
}

TEST_P(Confined, TheProgramItselfHearsOfItsTimeOut) {
  const Outcome outcome = shell("trap 'echo told; exit' ABRT; sleep 20 & wait", {.seconds = 1});
  EXPECT_EQ(outcome.ending, Ending::timeout);
  EXPECT_EQ(outcome.output, "told\n");
}

TEST_P(Confined, ASandboxThatFailsIsNobodysZero) {
  toolchain.sandbox.readable.emplace_back("/no/such/folder");
  EXPECT_EQ(grade("TODO", "Done").status, grader::Status::grader_error);
}

TEST_P(Confined, AMistakeGetsItsLineFromTheReplay) {
  const grader::TaskResult result = grade("out[row * columns + column] =", "out[row * columns] =");
  ASSERT_FALSE(result.findings.empty());
  EXPECT_EQ(result.findings.front().kind, "race") << result.findings.front().message;
  EXPECT_EQ(result.findings.front().locations.at(0).line, 10);
}

TEST_P(Confined, TheCompilerSeesNoSecret) {
  const grader::TaskResult result = grade("blocks.cuh", secrets.path() / "answer");
  EXPECT_EQ(result.status, grader::Status::compile_error);
  EXPECT_PRED2(contains, result.findings.at(0).locations.at(0).note, "answer: ");
}

INSTANTIATE_TEST_SUITE_P(Sandbox, Confined,
                         testing::Values(sandbox::SandboxKind::bubblewrap, sandbox::SandboxKind::other_user),
                         [](const auto& test) {
                           return test.param == sandbox::SandboxKind::bubblewrap ? "Bubblewrap" : "OtherUser";
                         });

}  // namespace
}  // namespace cudalab
