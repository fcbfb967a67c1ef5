// Measures the GPU of this machine, and prints it as a card for the simulator: see docs/predictions.md.

#include "launches.cuh"
#include "memory.cuh"
#include "multiprocessor.cuh"
#include "tensor_cores.cuh"

namespace {

int attribute(cudaDeviceAttr which) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

void print_data_sheet() {
  std::printf("{\n  \"name\": \"%s\",\n  \"calibrated\": true", device.name);
  const std::pair<const char*, size_t> facts[] = {
      {"major", device.major},
      {"minor", device.minor},
      {"multiprocessors", device.multiProcessorCount},
      {"memory_mib", device.totalGlobalMem >> 20},
      {"max_threads_per_multiprocessor", device.maxThreadsPerMultiProcessor},
      {"max_blocks_per_multiprocessor", device.maxBlocksPerMultiProcessor},
      {"shared_kib_per_multiprocessor", device.sharedMemPerMultiprocessor >> 10},
      {"l2_kib", device.l2CacheSize >> 10},
      {"clock_mhz", std::lround(clock_mhz / 5) * 5},
      {"memory_clock_mhz", attribute(cudaDevAttrMemoryClockRate) / 1000},
      {"memory_bus_bits", device.memoryBusWidth}};
  for (const auto& [key, value] : facts) std::printf(",\n  \"%s\": %zu", key, value);
}

}  // namespace

int main() {
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  CUDA_CHECK(cudaMalloc(&memory, kMemoryBytes));
  CUDA_CHECK(cudaMalloc(&sink, sizeof *sink));
  CUDA_CHECK(cudaMemset(memory, 0, kMemoryBytes));
  constexpr long long kCycles = 40'000'000;
  clock_mhz = kCycles / time_us([] { spin<<<1, 1>>>(kCycles); });
  print_data_sheet();
  std::printf(",\n  \"timing\": {\n    \"l1_extra_kib\": %d", device.major >= 8 ? 28 : 32);
  measure_multiprocessor();
  measure_tensor_cores();
  measure_memory();
  measure_blocks();
  measure_handoffs();
  measure_exchanges();
  measure_launches();
  std::printf("\n  }\n}\n");
}
