#include "simulator/runtime/signals.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "simulator/checks/describe.hpp"
#include "simulator/runtime/simulator.hpp"

namespace cudalab::runtime {
namespace {

using checks::Finding;
using machine::Region;

constexpr std::size_t kHandlerStackBytes = 1 << 20;
constexpr unsigned kSecondsToReport = 10;
constexpr machine::Address kMallocHeaderBytes = 16;

Finding explain(const Region& region, machine::Address address, machine::HostSite site) {
  const std::string what = checks::describe_region(region);
  Finding finding{
      kind::device_pointer_on_host,
      "host code used a pointer to " + what,
      "Only kernels can read or write device memory. The host moves data with cudaMemcpy, and frees it with cudaFree.",
      {checks::at_host(site, "used by the host here")}};
  if (region.is_host_visible() && region.freed) {
    finding.kind = kind::use_after_free;
    finding.message = "host code used " + what + " after it was freed";
    finding.explanation = "Free memory only after its last use.";
  } else if (region.base - address <= kMallocHeaderBytes && address != region.base) {
    finding.explanation = "Memory from CUDA goes back with cudaFree or cudaFreeHost, never with free or delete.";
  } else if (region.is_host_visible()) {
    finding.kind = kind::out_of_bounds;
    finding.message =
        fmt::format("host code went {} of {}", address < region.base ? "before the start" : "past the end", what);
    finding.explanation = "Either the index is too large, or the allocation is too small: sizes are in bytes.";
  }
  finding.fatal = true;
  checks::add_history(finding, region);
  return finding;
}

// None of this is async-signal-safe. But these signals come from the faulting instruction itself, and if the crash
// has left a lock held, the alarm ends the process.
void handle(int signal, siginfo_t* information, void*) {
  Simulator& simulator = Simulator::instance();
  const std::lock_guard lock(simulator.mutex);
  const auto address = reinterpret_cast<machine::Address>(information->si_addr);
  Region* region = signal == SIGSEGV ? simulator.memory.nearest(address) : nullptr;
  if (region != nullptr && information->si_code == SEGV_ACCERR && region->is_host_visible() && !region->freed) {
    if (!simulator.pending.protects(*region)) return;  // another thread has opened it meanwhile
    if (auto finding = simulator.pending.host_touched(*region, address, simulator.host_sites.here()))
      simulator.report(std::move(*finding));
    return;
  }
  alarm(kSecondsToReport);
  std::signal(signal, SIG_DFL);
  if (region != nullptr) {
    simulator.report(explain(*region, address, simulator.host_sites.here()));
  } else {
    simulator.ledger.crash = {signal, simulator.host_sites.here()};
  }
  simulator.finish(false);
  std::fflush(stdout);
  std::raise(signal);
}

}  // namespace

void install_signal_handlers() {
  static auto& stack = *new machine::Buffer(kHandlerStackBytes);  // so that a stack overflow can be reported too
  const stack_t alternate{stack.data(), 0, kHandlerStackBytes};
  sigaltstack(&alternate, nullptr);
  struct sigaction action{};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) sigaction(signal, &action, nullptr);
}

}  // namespace cudalab::runtime
