#include "simulator/runtime/api/hooks.hpp"

#include <fmt/format.h>

#include "simulator/runtime/transfer.hpp"

using namespace cudalab;
using namespace cudalab::runtime;

void cudalabSimUnsupported(const char* function) {
  Call call(function);
  const std::lock_guard lock(call.simulator.mutex);
  call.unsupported(fmt::format("the function `{}`", function));
}

const char* cudalabSimCurandPath() { return Simulator::instance().settings.curand.c_str(); }

void cudalabSimCurandCall(const char* function, const char* status, const char* problem, const char* explanation) {
  api(
      function,
      [&](Call& call) {
        if (problem == nullptr) return;
        checks::Finding finding{kind::bad_api_call,
                                fmt::format("{} failed: {}", function, problem),
                                explanation,
                                {checks::at_host(call.site(), fmt::format("fails with {}", status))}};
        finding.error = status;
        call.simulator.report(std::move(finding));
      },
      Needs::nothing);
}

cudaError_t cudalabSimDeliver(const char* function, void* to, const void* numbers, std::size_t bytes,
                              cudaStream_t stream) {
  return api(function, [&](Call& call) { deliver(call, to, numbers, bytes, stream); });
}
