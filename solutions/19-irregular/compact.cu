// Task 19/compact: keep the values that are above a threshold, in their order.
//   Read:   handouts/19-irregular.md#compaction-with-ballots
//   Check:  ./cudalab check 19/compact
//   Build:  nvcc -std=c++17 -I common labs/19-irregular/compact.cu -o compact

#include <cstdio>
#include <labkit/check.hpp>

#include "demo.hpp"
#include "scan.cuh"

constexpr int warp_size = 32;
constexpr int block_size = 256;

/// Sets counts[b] to the number of values that block b keeps. Each thread has one value.
__global__ void count_kernel(const int* values, int n, int threshold, int* counts) {
  // TODO: count this block's values that are above the threshold.
  // <solution>
  const int i = blockIdx.x * block_size + threadIdx.x;
  const int count = __syncthreads_count(i < n && values[i] > threshold);
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
  // </solution>
}

/// Stores the values that block b keeps, in their order, from kept[starts[b]] on.
__global__ void scatter_kernel(const int* values, int n, int threshold, const int* starts, int* kept) {
  // TODO: add up the values that are kept by earlier blocks, by earlier warps, and by lower lanes. That is the index.
  // <solution>
  __shared__ int warp_counts[block_size / warp_size];
  const int i = blockIdx.x * block_size + threadIdx.x;
  const int lane = threadIdx.x % warp_size, warp = threadIdx.x / warp_size;
  const int value = i < n ? values[i] : threshold;  // a thread past the end keeps nothing, but must still vote
  const bool keep = value > threshold;

  const unsigned ballot = __ballot_sync(0xffffffff, keep);
  if (lane == 0) warp_counts[warp] = __popc(ballot);
  __syncthreads();  // every warp's count must be stored before the later warps read it
  if (!keep) return;

  int index = starts[blockIdx.x] + __popc(ballot & ((1u << lane) - 1));
  for (int earlier = 0; earlier < warp; ++earlier) index += warp_counts[earlier];
  kept[index] = value;
  // </solution>
}

/// Copies the values that are greater than `threshold` to the start of `kept`, in their order, and returns how many
/// there are. The rest of `kept` must not change, and neither must the values. Both arrays are in device memory, and
/// have n elements. 0 <= n <= 2^30. The threads share the work. On a long array, their loads are coalesced, and read at
/// most 4 ints for each value. Apart from the kept values, they store less than one byte for each value.
/// Do not use CUB or Thrust.
int compact(const int* device_values, int n, int threshold, int* device_kept) {
  // TODO: count, scan the counts with given::exclusive_scan from scan.cuh, and scatter.
  // <solution>
  // <starter> return 0;
  if (n == 0) return 0;
  const int blocks = (n + block_size - 1) / block_size;
  int* device_counts = nullptr;
  CUDA_CHECK(cudaMalloc(&device_counts, blocks * sizeof(int)));

  count_kernel<<<blocks, block_size>>>(device_values, n, threshold, device_counts);
  CUDA_CHECK(cudaGetLastError());
  const int total = given::exclusive_scan(device_counts, blocks);
  scatter_kernel<<<blocks, block_size>>>(device_values, n, threshold, device_counts, device_kept);
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaFree(device_counts));
  return total;
  // </solution>
}

// The code below is not graded. You may change it.

int main() {
  constexpr int n = 10'000, threshold = 9'000;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = i * 7919 % n;  // each number below n occurs once
  const labkit::DeviceArray<int> device_values(values), device_kept(std::vector<int>(n, 0));

  const int count = compact(device_values.data(), n, threshold, device_kept.data());

  const std::vector<int> kept = device_kept.to_host();
  printf("%d of %d values are above %d. The first are:", count, n, threshold);
  for (int i = 0; i < std::min(count, 5); ++i) printf(" %d", kept[i]);
  printf("\n");
}
