// Kernels whose time is mostly a wait: for one warp, for the last blocks, for other blocks, or for the previous kernel.
#include <cooperative_groups.h>

#include "stopwatch.cuh"

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ float iterate(float value, int rounds) {
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) value = __sinf(value) + 1;
  return value;
}

__global__ void one_long_thread(float* values, int rounds) {
  values[thread_number()] = iterate(values[thread_number()], thread_number() == 777'777 ? rounds : 4);
}

/// Its shared memory leaves room for few blocks on an SM.
__global__ void triangle(float* values, bool longest_last) {
  const unsigned place = longest_last ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
  values[thread_number()] = iterate(values[thread_number()], static_cast<int>(place * place / 4096));
}

/// Each load waits for the one before it. The words are zeros.
__global__ void follow(const unsigned* words, unsigned apart, unsigned* out) {
  unsigned at = blockIdx.x * apart + threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < 100; ++round) at += 32 + words[at];
  out[thread_number()] = at;
}

__global__ void smooth(float* values, int rounds) {
  const unsigned count = gridDim.x * blockDim.x;
  for (int round = 0; round < rounds; ++round) {
    const float* in = values + round % 2 * count;
    values[(round + 1) % 2 * count + thread_number()] = in[thread_number()] + in[(thread_number() + 999) % count];
    cooperative_groups::this_grid().sync();
  }
}

__global__ void scale(const float* factors, const float* in, float* out) {
  const float factor = iterate(factors[thread_number()], 20);
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
  out[thread_number()] = factor * in[threadIdx.x];
}

void time_chain(const char* name, float* values, bool early) {
  constexpr int blocks = 96, threads = 256, count = blocks * threads;
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = early ? 1 : 0;
  cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), 0, nullptr, &attribute, 1};
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamCreate(&config.stream);
  cudaStreamBeginCapture(config.stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 30; ++i)
    cudaLaunchKernelEx(&config, scale, values + (i + 2) * count, values + i % 2 * count, values + (i + 1) % 2 * count);
  cudaStreamEndCapture(config.stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  time_it("chain", name, [&] { cudaGraphLaunch(executable, nullptr); });
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(config.stream);
}

int main(int argc, char** argv) {
  read_runs(argc, argv);
  auto* values = zeros<float>(1 << 20);
  auto* words = zeros<unsigned>(1 << 20);
  auto* out = zeros<unsigned>(1 << 12);
  time_it("straggler", "none", [&] { one_long_thread<<<4096, 256>>>(values, 4); });
  time_it("straggler", "one_thread", [&] { one_long_thread<<<4096, 256>>>(values, 20'000); });
  time_it("tail", "longest_first", [&] { triangle<<<2640, 32, 48 << 10>>>(values, false); });
  time_it("tail", "longest_last", [&] { triangle<<<2640, 32, 48 << 10>>>(values, true); });
  time_it("misses", "own_lines", [&] { follow<<<128, 32>>>(words, 4096, out); });
  time_it("misses", "same_lines", [&] { follow<<<128, 32>>>(words, 0, out); });
  time_it("misses", "none", [&] { follow<<<128, 32>>>(words, 0, out); }, Cache::warm);
  int rounds = 40;
  void* arguments[] = {static_cast<void*>(&values), &rounds};
  time_it("grid_sync", "forty_rounds", [&] { cudaLaunchCooperativeKernel(smooth, 132, 256, arguments); });
  time_chain("plain", values, false);
  time_chain("dependent_launch", values, true);
}
