// Grids in which many blocks return at once.
#include <utility>

#include "stopwatch.cuh"

enum class Working : char { first_columns, triangle, first_rows };

/// One chain for each thread, so the time depends on how many blocks share an SM.
template <Working working>
__global__ void chain(float* out, float factor, int rounds) {
  if (working == Working::first_columns && blockIdx.x >= gridDim.x / 8) return;
  if (working == Working::triangle && blockIdx.x > blockIdx.y) return;
  if (working == Working::first_rows && blockIdx.y >= gridDim.y / 8) return;
  float value = static_cast<float>(threadIdx.x);
  for (int round = 0; round < rounds; ++round) value = value * factor + 1;
  out[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = value;
}

int main(int argc, char** argv) {
  read_runs(argc, argv);
  constexpr int threads = 256, rounds = 2048;
  float* out = zeros<float>(16 * 1056 * threads);
  // Unused shared memory limits the blocks on an SM.
  for (const auto& [family, kib] : {std::pair{"idle_of_eight", 0}, {"idle_of_two", 100}, {"idle_of_one", 200}}) {
    const auto launch = [&, family = family, bytes = kib * 1024](const char* name, auto kernel, dim3 grid) {
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
      time_it(family, name, [&] { kernel<<<grid, threads, bytes>>>(out, 0.5f, rounds); });
    };
    launch("columns", chain<Working::first_columns>, dim3(16, 1056));
    launch("rows", chain<Working::first_rows>, dim3(16, 1056));
    launch("triangle", chain<Working::triangle>, dim3(64, 64));
  }
  cudaDeviceReset();
}
