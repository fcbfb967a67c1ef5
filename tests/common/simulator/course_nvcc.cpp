// Usage: course_nvcc program|debug-ptx ARGUMENT...
// Runs nvcc with the options that the grader gives a student's file, so that the tests' programs get the same.

#include "toolchain/nvcc.hpp"

int main(int argc, char** argv) {
  using namespace cudalab::toolchain;
  const Toolchain toolchain = find_toolkit(cudalab::fs::read_symlink("/proc/self/exe").parent_path().parent_path(), "");
  cudalab::Command command =
      argv[1] == std::string("program") ? nvcc_command(toolchain, Code::checked, {}) : debug_ptx_command(toolchain);
  append(command, {argv + 2, argv + argc});
  return run_attached(command).succeeded() ? 0 : 1;
}
