#include <labkit/check.hpp>
#include <speed/kit/interposer.cuh>  // what a CUDA answer calls to launch

#include "devices.hpp"

/// Allocates and copies as the OpenCL sorts do. `sort` gets the keys and a second array, and returns the sorted one.
void grow_cuda(const timing::Experiment& experiment, const std::string& algorithm,
               const std::function<unsigned*(unsigned*, unsigned*, int)>& sort) {
  grow(experiment, algorithm + ", CUDA", [&](const unsigned* keys, unsigned* sorted, int n) {
    unsigned* device_keys = nullptr;
    CUDA_CHECK(cudaMalloc(&device_keys, 2 * sizeof(unsigned) * n));
    CUDA_CHECK(cudaMemcpy(device_keys, keys, sizeof(unsigned) * n, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(sorted, sort(device_keys, device_keys + n, n), sizeof(unsigned) * n, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_keys));
  });
}

void compare_with_cuda(const timing::Experiment& experiment) {
  using Tiled = void(const unsigned*, unsigned*, int, int);
  if (auto* sort = experiment.function<Tiled>("12/tiled-enumeration", "tiled_enumeration_sort")) {
    grow_cuda(experiment, "enumeration", [=](unsigned* keys, unsigned* sorted, int n) {
      sort(keys, sorted, n, 256);
      return sorted;
    });
  }
  for (const std::string algorithm : {"merge", "radix"}) {
    auto* sort = experiment.function<void(unsigned*, int)>("12/" + algorithm + "-sort", algorithm + "_sort");
    if (sort == nullptr) continue;
    grow_cuda(experiment, algorithm, [=](unsigned* keys, unsigned*, int n) {
      sort(keys, n);
      return keys;
    });
  }
  grow_opencl_sorts(experiment);
}

int main(int argc, char** argv) { return timing::run_experiment(argc, argv, compare_with_cuda); }
