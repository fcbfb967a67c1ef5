#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "simulator/checks/examiner.hpp"
#include "simulator/timing/model.hpp"

namespace simulator_tests {

using namespace cudalab;

/// Runs the body of a PTX kernel under every check. It starts with %data pointing to the words given,
/// %thread holding its index in the grid, and %own pointing to its own word.
class Bench {
 public:
  explicit Bench(const std::string& body)
      : module_(R"(.version 8.0 .target sm_75 .address_size 64 .file 1 "a.cu"
.entry k(.param .u64 data) {
.reg .b64 %data, %own, %rd<4>; .reg .b32 %thread, %r<16>; .reg .pred %p<4>;
.loc 1 1 0
ld.param.u64 %data, [data];
mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;
mad.lo.u32 %thread, %r0, %r1, %r2;
mad.wide.u32 %own, %thread, 4, %data;
)" + body + "\n}") {}

  checks::LaunchResult run(unsigned blocks, unsigned threads, std::vector<std::uint32_t>& words) {
    machine::Region& region = *memory_.allocate(machine::Region::device, words.size() * 4);
    std::memcpy(region.prepare(), words.data(), region.size);
    examiner_.written().record_transfer(region, 0, region.size);
    std::vector<Counts> by_site;
    machine::Kernel& kernel = *program_.kernel("k");
    const machine::LaunchShape shape{.grid = {blocks}, .block = {threads}, .cooperative = cooperative};
    timing::KernelCode& code = code_ ? *code_ : code_.emplace(kernel, timing::Resources{registers}, 90);
    timing::Recorder recorder = model_.record(code, kernel, shape);
    auto result = examiner_.run({kernel,
                                 nullptr,
                                 shape,
                                 std::as_bytes(std::span(&region.base, 1)),
                                 {.steps = 1'000'000, .resident_blocks = resident_blocks, .schedule = schedule},
                                 false,
                                 &samples,
                                 nullptr,
                                 &recorder},
                                by_site);
    std::memcpy(words.data(), region.bytes, region.size);
    for (const Counts& site : by_site) counts += site;
    profile = model_.predict(recorder, code, kernel, shape).profile;
    return result;
  }

  unsigned resident_blocks = 4;
  std::uint64_t schedule = 0;
  bool cooperative = false;
  unsigned registers = 32;
  Counts counts;
  Profile profile;
  checks::Samples samples;

 private:
  ptx::Module module_;
  machine::Memory memory_;
  machine::Program program_{module_, memory_, [](std::string_view) { return machine::FileRole::user; }};
  checks::Examiner examiner_{memory_, false};
  std::optional<timing::KernelCode> code_;
  timing::Model model_{find_card("h200")};
};

}  // namespace simulator_tests
