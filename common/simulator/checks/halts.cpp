#include "simulator/checks/halts.hpp"

#include "simulator/checks/describe.hpp"

namespace cudalab::checks {
namespace {

struct Wording {
  kind::Name kind;
  const char* error;
  const char* message;
  const char* note;
  const char* explanation;
};

/// In the order of Halt::Cause.
constexpr Wording kWordings[] = {
    {kind::endless_loop, "cudaErrorLaunchTimeout", "a kernel did not end within its budget of instructions",
     " was still here",
     "Check that the loop's variable moves towards its end, in every thread: a stride of 0 never gets there."},
    {kind::endless_loop, "cudaErrorLaunchTimeout", "deadlock: every remaining thread is waiting",
     " waits here for ever",
     "Nothing that is running can end this wait. Release every lock, and never wait for a block that may not have "
     "started."},
    {kind::unsupported, "cudaErrorNotSupported", "the simulator does not support ", " got here",
     "This is a limit of the simulator, not a mistake in the program. Run it on a GPU."},
    {kind::bad_api_call, "cudaErrorLaunchFailure", "a kernel stopped itself with a trap", " trapped here",
     "A trap ends the kernel, and every later CUDA call fails."},
    {kind::bad_api_call, "cudaErrorAssert", "an assertion failed in a kernel", " failed it",
     "A failed assertion ends the kernel, and every later CUDA call fails."},
    {kind::out_of_bounds, "cudaErrorIllegalAddress", "a thread's stack overflowed", " made one call too many",
     "A thread has a small stack. Check that the recursion reaches its base case."},
    {kind::out_of_bounds, "cudaErrorInvalidPc", "a kernel called something that is no device function",
     " made the call",
     "Function pointers, and objects with virtual functions, work in a kernel only if device code made them."},
    {kind::bad_api_call, "cudaErrorLaunchFailure", "a kernel freed memory that was not its to free", " called free",
     "In a kernel, free takes only a pointer from a kernel's malloc, and only once."},
};

}  // namespace

Finding explain_halt(const machine::Launch& launch, const machine::Halt& halt) {
  const Wording& wording = kWordings[halt.cause];
  Finding finding{
      wording.kind,
      wording.message + halt.detail,
      wording.explanation,
      {at_site(launch, halt.site, describe_thread(launch.shape(), halt.block, halt.thread) + wording.note)}};
  finding.error = wording.error;
  finding.fatal = true;
  return finding;
}

}  // namespace cudalab::checks
