#include "grader/harness/expect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/harness/session.hpp"
#include "support/text.hpp"

namespace cudalab::inline harness {
namespace {

std::string words_for(Counter counter) {
  return std::ranges::find(counter_names(), counter, &CounterName::counter)->words;
}

std::vector<Location> heaviest_lines(const Simulation& report, Counter counter) {
  std::vector<LineCounts> lines;
  for (const Kernel& kernel : report.kernels) lines.insert(lines.end(), kernel.lines.begin(), kernel.lines.end());
  std::erase_if(lines, [&](const LineCounts& line) { return line.line == 0 || line.count(counter) == 0; });
  std::ranges::stable_sort(lines, std::greater(), [&](const LineCounts& line) { return line.count(counter); });
  lines.resize(std::min<std::size_t>(lines.size(), 2));

  std::vector<Location> locations;
  locations.reserve(lines.size());
  for (const LineCounts& line : lines) {
    locations.push_back({line.file, line.line, with_commas(line.count(counter)) + " of them here"});
  }
  return locations;
}

std::uint64_t bytes_of_arrays(const Run& run, Role left_out) {
  std::uint64_t bytes = 0;
  for (const std::shared_ptr<Buffer>& array : run.arrays) bytes += array->role == left_out ? 0 : array->bytes.size();
  return bytes;
}

/// Whether what kernels wrote can have reached a result, directly or by copies.
bool comes_from_a_kernel(const Buffer& result, const Simulation& report) {
  const auto kernels_wrote = [&](const auto& chosen) {
    return std::ranges::any_of(report.allocations, [&](const Allocation& allocation) {
      return allocation.kernel_bytes_written > 0 && chosen(allocation);
    });
  };
  if (result.memory != Memory::host && kernels_wrote([&](const Allocation& one) { return one.name == result.name; })) {
    return true;
  }
  // Host code may read managed and pinned memory itself, and pass it on unseen.
  if (kernels_wrote([](const Allocation& one) { return one.kind == "managed" || one.kind == "pinned"; })) return true;

  std::vector<std::uint64_t> computed;
  for (const Operation& operation : report.operations) {
    computed.insert(computed.end(), operation.writes.begin(), operation.writes.end());
    if (operation.type != "copy" || std::ranges::count(computed, operation.from.allocation) == 0) continue;
    if (operation.to.name == result.name || (result.memory == Memory::host && operation.to.allocation == 0))
      return true;
    if (operation.to.allocation == 0) continue;
    computed.push_back(operation.to.allocation);
    const Allocation* target = report.allocation(operation.to.allocation);
    if (result.memory == Memory::host && target != nullptr && target->kind != "device") return true;
  }
  return false;
}

/// Empty if the device did the work.
std::string sign_of_host_work(const Run& run, std::uint64_t least_read, std::uint64_t least_written) {
  const Simulation& report = run.report();
  if (report.totals.launches == 0) return "no kernel was launched";
  std::uint64_t read = 0;
  std::uint64_t written = 0;
  for (const Allocation& allocation : report.allocations) {
    read += allocation.kernel_bytes_read;
    written += allocation.kernel_bytes_written;
  }
  if (written < least_written) {
    return fmt::format("kernels wrote only {} of the {} of results", with_commas(written),
                       counted(least_written, "byte"));
  }
  if (read < least_read) {
    return fmt::format("kernels read only {} of the {} of input", with_commas(read), counted(least_read, "byte"));
  }
  for (const std::shared_ptr<Buffer>& array : run.arrays) {
    if (least_written == 0 || array->bytes == array->before || comes_from_a_kernel(*array, report)) continue;
    return fmt::format("`{}` does not hold what a kernel wrote", array->name);
  }
  return "";
}

}  // namespace

void fail(Finding finding) {
  if (session().test.part == course::Part::technique) end_test(grader::TestState::failed, std::move(finding));
  fail_wrong_answer(std::move(finding));
}

void expect(bool condition, const std::string& kind, const std::string& message, const std::string& explanation) {
  if (!condition) fail({.kind = kind, .message = message, .explanation = explanation});
}

void fail_computed_on_host(const std::string& sign) {
  end_test(grader::TestState::failed,
           Finding{.kind = "computed-on-host",
                   .message = "the answer is right, but " + sign,
                   .explanation = "This task is about computing on the device: a kernel must read the inputs and "
                                  "write the results."});
}

void expect_computed_on_device(const Run& run, const DeviceWork& least) {
  const std::uint64_t read = least.bytes_read.value_or(bytes_of_arrays(run, Role::output));
  const std::uint64_t written = least.bytes_written.value_or(bytes_of_arrays(run, Role::input));
  const bool nothing_to_do = written == 0 && (least.bytes_read.value_or(1) == 0 || (read == 0 && !run.arrays.empty()));
  if (!run.simulation || nothing_to_do) return;
  const std::string sign = sign_of_host_work(run, read, written);
  if (!sign.empty()) fail_computed_on_host(sign);
}

void expect_storing_threads(const Run& run, std::uint64_t least, const std::string& explanation) {
  if (!run.simulation) return;
  Operation widest;
  for (const Operation& launch : run.report().launches()) {
    if (launch.storing_threads >= widest.storing_threads) widest = launch;
  }
  if (widest.storing_threads >= least) return;
  Finding finding{.kind = "too-few-threads",
                  .message = fmt::format("only {} stored results, where at least {} should",
                                         counted(widest.storing_threads, "thread"), with_commas(least)),
                  .explanation = explanation};
  if (widest.line > 0) {
    finding.locations = {{widest.file, widest.line,
                          fmt::format("launched {} of {}", counted(widest.blocks(), "block"),
                                      counted(widest.threads_per_block(), "thread"))}};
  }
  end_test(grader::TestState::failed, finding);
}

void expect_at_most(const Run& run, Counter counter, std::uint64_t budget, const std::string& explanation) {
  if (!run.simulation || run.report().count(counter) <= budget) return;
  end_test(grader::TestState::failed,
           Finding{.kind = "over-budget",
                   .message = fmt::format("too many {}: {}, where the budget is {}", words_for(counter),
                                          with_commas(run.report().count(counter)), with_commas(budget)),
                   .explanation = explanation,
                   .locations = heaviest_lines(run.report(), counter)});
}

void expect_at_least(const Run& run, Counter counter, std::uint64_t least, const std::string& explanation) {
  if (!run.simulation || run.report().count(counter) >= least) return;
  end_test(grader::TestState::failed,
           Finding{.kind = "technique-missing",
                   .message = fmt::format("too few {}: {}, where the task needs at least {}", words_for(counter),
                                          with_commas(run.report().count(counter)), with_commas(least)),
                   .explanation = explanation});
}

void expect_called(const Run& run, const std::string& function, const std::string& explanation) {
  if (!run.simulation || run.report().calls_to(function) > 0) return;
  end_test(grader::TestState::failed,
           Finding{.kind = "call-missing", .message = function + " was never called", .explanation = explanation});
}

}  // namespace cudalab::inline harness
