#include "simulator/checks/halts.hpp"

#include <algorithm>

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
    {kind::endless_loop, "cudaErrorLaunchTimeout", "a kernel did not finish within the limit on instructions",
     " was still here",
     "This may be an infinite loop. Check that the loop's condition becomes false in every thread. For example, a loop "
     "with a stride of 0 never ends."},
    {kind::endless_loop, "cudaErrorLaunchTimeout", "deadlock: every remaining thread is waiting", " waits here forever",
     "No running thread can end this wait. Release every lock that you take, and set every flag that a thread waits "
     "for."},
    {kind::unsupported, "cudaErrorNotSupported", "the simulator does not support ", " got here",
     "This is a limit of the simulator, not a mistake in the program. Run it on a GPU."},
    {kind::bad_api_call, "cudaErrorIllegalAddress", "a kernel used a handle that is not ", " used it",
     "Create the object first, with cudaCreateTextureObject or cudaCreateSurfaceObject, and pass it to the kernel by "
     "value. Check that the call succeeded."},
    {kind::bad_api_call, "cudaErrorLaunchFailure", "a texture was read with the wrong function: ", " read it",
     "The function must suit the texture's memory, and its template argument must be the type that the texture gives. "
     "A GPU reports no error here, but gives zeros or garbage."},
    {kind::out_of_bounds, "cudaErrorIllegalAddress", "out-of-bounds access to a surface: ", " was here",
     "A surface's x is in bytes, and its other coordinates are in elements. Add a bounds check, or pass "
     "cudaBoundaryModeClamp or cudaBoundaryModeZero."},
    {kind::misaligned, "cudaErrorMisalignedAddress", "misaligned access to a surface: ", " was here",
     "A surface's x is in bytes, not in elements. Multiply it by the element's size, as in x * sizeof(float)."},
    {kind::bad_api_call, "cudaErrorLaunchFailure", "a kernel stopped itself with a trap", " trapped here",
     "A trap ends the kernel, and every later CUDA call fails."},
    {kind::bad_api_call, "cudaErrorAssert", "an assertion failed in a kernel", " failed it",
     "A failed assertion ends the kernel, and every later CUDA call fails."},
    {kind::out_of_bounds, "cudaErrorIllegalAddress", "stack overflow in a device thread",
     " had no stack space left for this call",
     "A thread has a small stack. Check that the recursion reaches its base case."},
    {kind::out_of_bounds, "cudaErrorInvalidPc", "a kernel called an address that is not a device function",
     " made the call",
     "Function pointers, and objects with virtual functions, work in a kernel only if they were created in device "
     "code."},
    {kind::bad_api_call, "cudaErrorLaunchFailure", "a kernel called free with an invalid pointer", " called free",
     "In a kernel, the argument of free must come from a call of malloc in a kernel. Free each pointer only once."},
    {kind::barrier_divergence, "cudaErrorIllegalInstruction",
     "a tensor-core instruction needs all 32 threads of a warp, but was reached by only ", " is one of them",
     "The threads of a warp hold one matrix together. Make every condition around the instruction the same for the "
     "whole warp, let no thread return early, and use a multiple of 32 threads in a block."},
    {kind::endless_loop, "cudaErrorLaunchTimeout", "deadlock: threads wait for ", " waits here forever",
     "No running thread can end this wait. Check that every thread which is counted does arrive, that the expected "
     "bytes equal the bytes copied, and that the phase changes each time a barrier is used again."},
    {kind::bad_api_call, "cudaErrorLaunchFailure", "an mbarrier ", " used it here",
     "One thread must initialize it with the number of arrivals in a phase. All threads must then pass __syncthreads() "
     "before they use it."},
    {kind::bad_api_call, "cudaErrorIllegalInstruction", "a bulk copy is not valid: ", " started it",
     "The tensor memory accelerator (TMA) moves whole chunks of 16 bytes. A copy that it refuses ends the kernel."},
    {kind::misaligned, "cudaErrorMisalignedAddress", "a tensor copy's tile in shared memory is misaligned",
     " started it",
     "Its address must be a multiple of 128 bytes, and of 1,024 for the 128-byte swizzle. Declare it with "
     "alignas(1024)."},
    {kind::race, "cudaErrorLaunchFailure", "a thread used the shared memory of a block that ", " used it here",
     "Call cluster.sync() before the first access to another block's shared memory, and again before any block ends."},
    {kind::invalid_launch, "cudaErrorLaunchFailure",
     "a kernel waits for its whole grid, but its launch is not cooperative", " called it here",
     "grid.sync() needs every block to be running. Launch the kernel with cudaLaunchCooperativeKernel."},
    {kind::endless_loop, "cudaErrorLaunchTimeout",
     "deadlock: threads wait for the other warps of their warpgroup, which must all run each wgmma",
     " waits here forever",
     "A warpgroup is the warps 0 to 3 of a block, or 4 to 7, and so on. A warp with another job, such as a producer, "
     "must not be in a warpgroup that multiplies."},
};

}  // namespace

Finding explain_halt(const machine::Launch& launch, const machine::Halt& halt) {
  const Wording& wording = kWordings[halt.cause];
  Finding finding{
      wording.kind,
      wording.message + halt.detail,
      wording.explanation,
      {at_site(launch, halt.site, describe_thread(launch.shape(), halt.block, halt.thread) + wording.note)}};
  if (halt.cause == machine::Halt::deadlock) {
    finding.explanation +=
        launch.shape().cooperative
            ? " Any block can be slow, so do not change a flag again until every block that needs it has read it."
            : " Never wait for another thread block that may not have started yet.";
  }
  for (const machine::Halt& wait : halt.waits) {
    const Location at =
        at_site(launch, wait.site,
                describe_thread(launch.shape(), wait.block, wait.thread) + " also waits, for " + wait.detail);
    const auto is_same_line = [&](const Location& shown) { return shown.file == at.file && shown.line == at.line; };
    if (std::ranges::none_of(finding.locations, is_same_line)) finding.locations.push_back(at);
  }
  finding.error = wording.error;
  finding.fatal = true;
  return finding;
}

}  // namespace cudalab::checks
