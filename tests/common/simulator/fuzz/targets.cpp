#include "fuzz/targets.hpp"

#include "simulator/checks/examiner.hpp"
#include "simulator/ptx/error.hpp"
#include "simulator/ptx/fat_binary.hpp"

namespace simulator_tests {

using namespace cudalab;

bool read_and_run_ptx(std::string_view text) {
  try {
    const ptx::Module module{std::string(text)};
    machine::Memory memory;
    checks::Examiner examiner(memory, false);
    memory.on_release = [&](machine::Region& region) { examiner.written().forget(region); };
    machine::Program program(module, memory, [](std::string_view) { return machine::FileRole::user; });
    const std::vector<machine::Address> parameters(4, memory.allocate(machine::Region::device, 1024)->base);
    for (const auto& [name, definition] : module.functions()) {
      machine::Kernel* kernel = program.kernel(name);
      if (kernel == nullptr) continue;
      std::vector<Counts> counts;
      examiner.run({*kernel,
                    kernel,
                    {{2}, {40}, 64},
                    std::as_bytes(std::span(parameters)),
                    {.steps = 2000, .free_heap_bytes = 4096},
                    true},
                   counts);
    }
    return true;
  } catch (const ptx::Error&) {
    return false;
  }
}

bool read_fat_binary(std::string_view bytes) {
  try {
    return ptx::extract_ptx(std::as_bytes(std::span(bytes))).has_value();
  } catch (const ptx::Error&) {
    return false;
  }
}

}  // namespace simulator_tests
