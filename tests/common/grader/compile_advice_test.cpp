// Each mistake goes through the real nvcc, so that a change in its wording shows here.

#include <gtest/gtest.h>

#include "support/text.hpp"
#include "toolchain/compile_errors.hpp"

namespace cudalab {
namespace {

struct Mistake {
  const char* code;
  const char* explained_by;
};

Finding compile(const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.cu", text);
  const Command command{{NVCC, "-arch=sm_75", "--no-device-link", "-w", "a.cu"}, folder.path(), {{"LC_ALL", "C"}}};
  return toolchain::explain_failed_build(run_captured(command), {toolchain::make_source("a.cu", "a.cu", text)});
}

TEST(CompileAdvice, TheCommonMistakesInALineAreExplainedUnderIt) {
  const std::string before =
      "#include <iostream>\nint on_host(int); __device__ int on_gpu(int); __global__ void k(float* p, int n) {}\n";
  // Those of a group are found by the same pass of nvcc, and three are shown at once.
  const std::vector<std::vector<Mistake>> groups = {
      {{"__global__ int a() {}", "returns nothing"},
       {"__global__ void b(int n) { __shared__ int t[n]; }", "constant size"},
       {"__global__ void c() { __shared__ int t = 0; }", "starts with no value"}},
      {{"__global__ void a(int* o) { *o = threadIdx * 2; }", ".x, .y or .z"},
       {"__global__ void b(int* o) { *o = threadidx.x; }", "Did you mean threadIdx?"},
       {"__global__ void c() { syncthreads(); }", "Did you mean __syncthreads?"}},
      {{"__global__ void a(int* o) { o[1][2] = 3; }", "one flat array"},
       {"__global__ void b(const int* i) { *i = 3; }", "marked const"},
       {"__global__ void c(int* o) { *o = block_size; }", "Nothing of this name"}},
      {{"void a(float* p) { k(p, 1); }", "launched, not called"},
       {"void b() { on_host<<<1, 1>>>(1); }", "marked __global__"},
       {"void c(float* p) { k<<1, 1>>(p, 1); }", "three brackets"}},
      {{"void a(float* p) { cudaMalloc(p, 4); }", "&pointer"},
       {"void b(float* p) { cudaMemcpy(p, p, 4); }", "takes four"},
       {"void c() { float* p = malloc(4); }", "needs a cast"}},
      {{"__global__ void a(float* o) { atomicAdd(o[0], 1.0f); }", "takes an address"},
       {"void b(const float* p) { k<<<1, 1>>>(p, 1); }", "swapped"},
       {"int c() { int i = 1 return i; }", "missing semicolon"}},
      {{"void a() { on_gpu(1); }", "runs only on the GPU"}},
      {{"__global__ void a() { on_host(1); }", "marked __device__"}},
      {{"#include <conio.h>", "no such header"}}};
  for (const std::vector<Mistake>& group : groups) {
    std::string text = before;
    for (const Mistake& mistake : group) text += mistake.code + std::string("\n");
    const Finding finding = compile(text);
    ASSERT_GE(finding.locations.size(), group.size()) << text;
    for (std::size_t i = 0; i < group.size(); ++i)
      EXPECT_PRED2(contains, finding.locations[i].note, group[i].explained_by);
  }
}

TEST(CompileAdvice, SoAreThoseWithNoLine) {
  for (const Mistake& mistake :
       {Mistake{"int main() { return threadIdx.x; }", "only on the GPU"},
        {"__constant__ int t[20000]; __global__ void k(int* o) { *o = t[*o]; } int main() {}", "64 KiB"},
        {"int main() { if (true) {", "never closed"}}) {
    EXPECT_PRED2(contains, compile(mistake.code).explanation, mistake.explained_by);
  }
}

}  // namespace
}  // namespace cudalab
