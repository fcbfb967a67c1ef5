// The tasks about errors: error-check, and the three programs to mend.

#include <driver_types.h>

#include <algorithm>
#include <cctype>
#include <climits>

#include "grader/harness/harness.hpp"

namespace cudalab {
namespace {

constexpr const char* waiting_misses_it =
    "A refused launch never enters the queue, so cudaDeviceSynchronize() finds nothing wrong. Only cudaGetLastError() "
    "or cudaPeekAtLastError() reports it.";

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

void expect_of_message(bool condition, const Run& run, const std::string& kind, const std::string& message,
                       const std::string& explanation) {
  if (condition) return;
  fail({.kind = kind, .message = message, .explanation = explanation, .details = "it printed:\n  " + run.errors});
}

void expect_called_once(const Run& run) {
  const std::size_t first = run.output.find("called\n");
  expect(first != std::string::npos, "call-dropped", "CHECK never made the call that it was given");
  expect(first == run.output.rfind("called\n"), "call-repeated", "CHECK made its call more than once",
         "A macro pastes in its argument wherever it is named, and each copy runs. Name `call` once, and `#call` for "
         "its text.");
}

void expect_silence(const Run& run) {
  expect(!run.exit_code, "false-alarm", "the check ended the program, though nothing had failed",
         "Return at once when the status is cudaSuccess.");
  expect_of_message(run.errors.empty(), run, "false-alarm", "the check printed a message, though nothing had failed",
                    "Return at once when the status is cudaSuccess.");
}

/// The adapter has printed "line N", the line on which it uses the macro.
void expect_report(const Run& run, const std::string& error_name) {
  expect(run.exit_code != 0, "wrong-exit-status", "the program ended with status 0, which means success",
         "Scripts that run your program see only that status. Use exit(EXIT_FAILURE).");
  expect(!run.errors.empty(), "no-message", "nothing was printed to standard error",
         "Use fprintf(stderr, ...), so that the message is seen even when the output goes to a file.");
  expect_of_message(holds(run.errors, error_name), run, "error-not-named", "the message does not name the error",
                    "cudaGetErrorName(status) gives a name that can be looked up.");
  const int line = std::stoi(run.output.substr(run.output.find("line ") + 5));
  expect_of_message(holds(run.errors, "error-check.adapter.cu") && holds(run.errors, std::to_string(line)), run,
                    "wrong-place",
                    fmt::format("the message should point to line {} of the grader's error-check.adapter.cu", line),
                    "That is where the macro was used. Inside a function, __FILE__ and __LINE__ give the function's "
                    "own place, so the macro must pass them in.");
}

void expect_stage(const Run& run, const std::string& stage, const std::string& other_stage) {
  std::string message = run.errors;
  std::ranges::transform(message, message.begin(), [](unsigned char letter) { return std::tolower(letter); });
  expect_of_message(holds(message, stage) && !holds(message, other_stage), run, "wrong-stage",
                    fmt::format(R"(the message should say "{}", and not "{}")", stage, other_stage),
                    "Check cudaGetLastError() for the launch first, and then cudaDeviceSynchronize() for the "
                    "execution. After the wait, cudaGetLastError() reports both kinds.");
}

void reports_failed_call(cudaError_t status, const std::string& name) {
  const Run run = call({.about = "which is " + name, .may_exit = true}, "check_a_call_that_returns", status);
  expect(run.exit_code.has_value(), "error-ignored", "the program went on after CHECK was given " + name,
         "CHECK must pass the status to check(), and check() must end the program.");
  expect_called_once(run);
  expect_report(run, name);
  expect_of_message(holds(run.errors, "pretend_call(status)"), run, "call-not-named",
                    "the message does not quote the call, which was pretend_call(status)",
                    "In a macro, #call is the argument's text as a string. Pass it as `what`, and print it.");
}

ORDINARY(ErrorCheck, SuccessIsSilent) {
  const Run run = call({.about = "which is cudaSuccess", .may_exit = true}, "check_a_call_that_returns", cudaSuccess);
  expect_called_once(run);
  expect_silence(run);
  expect_silence(call({.may_exit = true}, "check_a_good_kernel"));
}

ORDINARY(ErrorCheck, AFailedCallEndsTheProgram) {
  reports_failed_call(cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation");
  reports_failed_call(cudaErrorInvalidDevice, "cudaErrorInvalidDevice");
}

// Errors are provoked on the simulator only, so that a run under compute-sanitizer stays clean.

EDGE(ErrorCheck, ARefusedLaunch) {
  simulator_only();
  const Run run = call({.provokes = {"invalid-launch"}, .may_exit = true}, "check_a_block_of_2048_threads");
  expect(run.exit_code.has_value(), "unchecked-launch", "CHECK_KERNEL() missed a launch that was refused",
         waiting_misses_it);
  expect_report(run, "cudaErrorInvalid");  // ...Configuration in CUDA 12, ...Value in CUDA 13
  expect_stage(run, "launch", "execution");
}

EDGE(ErrorCheck, AKernelThatFailsWhileRunning) {
  simulator_only();
  const Run run = call({.provokes = {"out-of-bounds"}, .may_exit = true}, "check_a_store_through_null");
  expect(run.exit_code.has_value(), "unchecked-execution", "CHECK_KERNEL() missed a kernel that failed while running",
         "Straight after the launch the kernel has not run yet. Wait with cudaDeviceSynchronize(), and check what that "
         "returns.");
  expect_report(run, "cudaErrorIllegalAddress");
  expect_stage(run, "execution", "launch");
}

Run offsets(int n, int block_size) {
  const float offset = random_int(1, 99);
  std::vector<float> expected = random_whole_floats(n);
  const auto values = in_out(Memory::device, expected);
  Run run = call("add_offset", values, offset, n, block_size);

  for (float& value : expected) value += offset;
  expect_equal(values, expected);
  expect_value("the returned status", run.returned<cudaError_t>(), cudaSuccess);
  expect_computed_on_device(run);
  return run;
}

ORDINARY(MendLaunch, ShortAndLongArrays) {
  offsets(1000, 32);
  const Run run = offsets(40'000, 32);
  if (!on_simulator()) return;
  const Operation launch = run.report().launches().back();
  if (launch.threads_per_block() == 32) return;
  fail({.kind = "wrong-grid",
        .message = fmt::format("blocks of {} threads, where block_size is 32", launch.threads_per_block()),
        .explanation = "Launch with the block size that the caller chose.",
        .locations = {launch.location()}});
}

EDGE(MendLaunch, RaggedAndEmptyArrays) {
  for (const int n : {0, 1, 1025}) offsets(n, 1024);
}

EDGE(MendLaunch, BlocksOfOneThread) { offsets(33, 1); }

EDGE(MendLaunch, ARefusedLaunchIsReturned) {
  simulator_only();
  const auto values = in_out(Memory::device, random_whole_floats(4096));
  const Run run = call({.provokes = {"invalid-launch"}, .may_exit = true}, "add_offset", values, 1.0f, 4096, 2048);
  expect(!run.exit_code, "exited", "add_offset ended the program when its launch was refused",
         "This function leaves the decision to its caller. Return the status instead of passing it to CUDA_CHECK.");
  expect(run.returned<cudaError_t>() != cudaSuccess, "unchecked-launch",
         "add_offset returned cudaSuccess, but no device takes a block of 2048 threads", waiting_misses_it);
}

LARGE(MendLaunch, TenMillionElements) { offsets(10'000'019, 256); }

void finds_steps(int n) {
  std::vector<int> expected(std::max(n - 1, 0));
  const auto heights = input(Memory::host, random_ints(n, 0, 999));
  const auto steps = output<int>(Memory::host, expected.size());
  const Run run = call("find_steps", heights, steps, n);

  for (int i = 0; i + 1 < n; ++i) expected[i] = heights[i + 1] - heights[i];
  expect_equal(steps, expected);
  if (n > 1) expect_computed_on_device(run);
}

ORDINARY(MendMemory, OneBlockAndSeveral) {
  for (const int n : {8, 1000}) finds_steps(n);
}

EDGE(MendMemory, FewHeightsAndLengthsAroundABlock) {
  for (const int n : {0, 1, 2, 128, 129, 130}) finds_steps(n);
}

LARGE(MendMemory, TenMillionHeights) { finds_steps(10'000'019); }

Run rotates(int n, int shift, const std::string& about = {}) {
  std::vector<float> expected = random_whole_floats(n);
  const auto values = in_out(Memory::device, expected);
  Run run = call({.about = about}, "rotate", values, n, shift);

  const int places = n == 0 ? 0 : shift % n;
  std::ranges::rotate(expected, expected.begin() + places);
  expect_equal(values, expected);
  if (places != 0) expect_computed_on_device(run);
  return run;
}

ORDINARY(MendRace, OneWarpAndSeveralBlocks) {
  rotates(10, 3);
  expect_storing_threads(rotates(2053, 700), 128,
                         "One thread alone has no race, but it leaves the device idle. Keep the threads, and give them "
                         "a copy to read from.");
}

EDGE(MendRace, ShortArraysAndOddShifts) {
  rotates(0, 3);
  rotates(1, 1);
  for (const int shift : {0, 1, 256, 600}) rotates(257, shift);
}

EDGE(MendRace, TheLargestShift) { rotates(257, INT_MAX, "where i + shift is too large for an int"); }

LARGE(MendRace, TenMillionElements) { rotates(10'000'019, 1'234'567); }

}  // namespace
}  // namespace cudalab
