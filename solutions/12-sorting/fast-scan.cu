// Task 12/fast-scan (challenge): scan in a single pass.
//   Read:   handouts/12-fast-scan.md
//   Check:  ./cudalab check 12/fast-scan
//   Time:   ./cudalab bench 12/fast-scan
//   Build:  nvcc -std=c++17 -O3 -arch=sm_75 -I common labs/12-sorting/fast-scan.cu -o fast-scan

#include <labkit/check.hpp>
#include <numeric>

#include "demo.hpp"

// TODO: start from your kernels in exclusive-scan.cu, and apply the handout's optimizations in order.
// <solution>
#include <cuda/atomic>

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int warps = 8;
constexpr int block_size = warps * warp_size;
constexpr int row_size = 4 * warp_size;  // each lane holds four neighbouring values of a row
// The rows in each warp's part of the tile. A short array needs small tiles, or SMs would be idle.
constexpr int many_rows = 24, few_rows = 8;
// A tile stays in registers during the look-back. Two tiles use three quarters of an SM's 65,536 registers.
constexpr int blocks_per_multiprocessor = 2;

/// A tile's status, which later tiles read. The flag and the sum are stored in one atomic word, so a reader that sees
/// the flag also sees the matching sum, and no memory fence is needed.
enum Flag : unsigned { invalid, aggregate, inclusive_prefix };
struct alignas(8) TileStatus {
  Flag flag;
  unsigned sum;
};

/// Each status has its own cache line. Without padding, hundreds of warps would access the same few cache lines, and
/// those accesses would be done one at a time.
struct alignas(128) PaddedStatus {
  TileStatus status;

  using Atomic = cuda::atomic_ref<TileStatus, cuda::thread_scope_device>;
  __device__ void publish(TileStatus value) { Atomic(status).store(value, cuda::memory_order_relaxed); }
  __device__ TileStatus read() { return Atomic(status).load(cuda::memory_order_relaxed); }
};

/// An inclusive scan of the warp: returns the sum of this lane's value and the values of all lower lanes.
__device__ unsigned warp_scan(unsigned value) {
  for (int stride = 1; stride < warp_size; stride *= 2) {
    const unsigned below = __shfl_up_sync(all_lanes, value, stride);
    if (threadIdx.x % warp_size >= stride) value += below;
  }
  return value;
}

__device__ unsigned last_lane(unsigned value) { return __shfl_sync(all_lanes, value, warp_size - 1); }

/// Decoupled look-back: publishes this tile's status, and returns the sum of all earlier tiles.
/// All the lanes of one warp must call it.
__device__ unsigned look_back(PaddedStatus* statuses, int tile, unsigned tile_sum) {
  const int lane = threadIdx.x;
  if (lane == 0) statuses[tile].publish({aggregate, tile_sum});

  unsigned prefix = 0;
  unsigned prefix_lanes = 0;
  for (int other = tile - 1 - lane; prefix_lanes == 0; other -= warp_size) {
    TileStatus status = {inclusive_prefix, 0};  // the sum before tile 0 is 0
    do {
      if (other >= 0) status = statuses[other].read();
    } while (__any_sync(all_lanes, status.flag == invalid));
    // The nearest inclusive prefix already includes all the tiles before it.
    prefix_lanes = __ballot_sync(all_lanes, status.flag == inclusive_prefix);
    const bool is_covered = (prefix_lanes & ((1u << lane) - 1)) != 0;
    prefix += last_lane(warp_scan(is_covered ? 0 : status.sum));
  }

  if (lane == 0) statuses[tile].publish({inclusive_prefix, prefix + tile_sum});
  return prefix;
}

/// Loads in[i] to in[i + 3], and uses 0 for elements past the end of the array.
__device__ uint4 load_four(const unsigned* in, int i, int n) {
  if (i + 3 < n) return *reinterpret_cast<const uint4*>(in + i);
  return {i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0};
}

__device__ void store_four(unsigned* out, int i, int n, uint4 four) {
  if (i + 3 < n) {
    *reinterpret_cast<uint4*>(out + i) = four;
    return;
  }
  if (i < n) out[i] = four.x;
  if (i + 1 < n) out[i + 1] = four.y;
  if (i + 2 < n) out[i + 2] = four.z;
}

/// Scans a warp's part of the tile in place, and returns its sum.
template <int rows>
__device__ unsigned scan_rows(uint4 (&values)[rows]) {
  unsigned sum = 0;
#pragma unroll
  for (uint4& four : values) {
    const unsigned own = four.x + four.y + four.z + four.w;
    const unsigned inclusive = warp_scan(own);
    const unsigned start = sum + inclusive - own;
    four = {start, start + four.x, start + four.x + four.y, start + four.x + four.y + four.z};
    sum += last_lane(inclusive);
  }
  return sum;
}

template <int rows>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    scan_tiles(const unsigned* __restrict__ in, unsigned* __restrict__ out, int n, int* tile_counter,
               PaddedStatus* statuses) {
  __shared__ int tile;
  __shared__ unsigned warp_starts[warps];
  const int lane = threadIdx.x % warp_size, warp = threadIdx.x / warp_size;

  // Blocks may start in any order. With a counter, every earlier tile belongs to a block that has already started.
  if (threadIdx.x == 0) tile = atomicAdd(tile_counter, 1);
  __syncthreads();  // the tile's index must be written before the other threads read it
  const int first = (tile * warps + warp) * rows * row_size + 4 * lane;

  uint4 values[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) values[row] = load_four(in, first + row * row_size, n);

  const unsigned warp_sum = scan_rows(values);
  if (lane == 0) warp_starts[warp] = warp_sum;
  __syncthreads();  // every warp's sum must be written before the first warp reads them

  if (warp == 0) {
    const unsigned own = lane < warps ? warp_starts[lane] : 0;
    const unsigned inclusive = warp_scan(own);
    const unsigned prefix = look_back(statuses, tile, last_lane(inclusive));
    if (lane < warps) warp_starts[lane] = prefix + inclusive - own;
  }
  __syncthreads();  // the first warp must write the starts before the other warps read them

  const unsigned start = warp_starts[warp];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const uint4 four = values[row];
    store_four(out, first + row * row_size, n, {start + four.x, start + four.y, start + four.z, start + four.w});
  }
}

int tiles_for(int n, int rows) {
  const int tile_size = warps * rows * row_size;
  return (n + tile_size - 1) / tile_size;
}

size_t status_bytes(int tiles) { return tiles * sizeof(PaddedStatus) + sizeof(int); }

template <int rows>
void scan_in_tiles(const unsigned* device_in, unsigned* device_out, int n, void* device_workspace) {
  const int tiles = tiles_for(n, rows);
  PaddedStatus* statuses = static_cast<PaddedStatus*>(device_workspace);
  int* tile_counter = reinterpret_cast<int*>(statuses + tiles);
  CUDA_CHECK(cudaMemsetAsync(device_workspace, 0, status_bytes(tiles)));
  scan_tiles<rows><<<tiles, block_size>>>(device_in, device_out, n, tile_counter, statuses);
  CUDA_CHECK(cudaGetLastError());
}
// </solution>

/// Returns the size in bytes of the workspace that fast_scan needs for n values: from 0 to 16 * n + 2^24.
size_t fast_scan_workspace(int n) {
  // TODO: return enough bytes for the tiles' totals or statuses.
  // <solution>
  // <starter> return 0;
  return status_bytes(tiles_for(n, few_rows));
  // </solution>
}

/// Sets out[i] = in[0] + ... + in[i - 1] for every i below n, so out[0] = 0. The sums are modulo 2^32.
/// The two arrays and the workspace are in device memory, start at a multiple of 256 bytes, and do not overlap. `in`
/// must not change, and the workspace may contain any values when the call begins. 0 <= n <= 2^30.
/// Uses the default stream, and may return before its kernels finish.
void fast_scan(const unsigned* device_in, unsigned* device_out, int n, void* device_workspace) {
  // TODO: launch your kernels.
  // <solution>
  if (n == 0) return;
  int device = 0, multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const int wave = blocks_per_multiprocessor * multiprocessors;  // the blocks that run at the same time
  if (tiles_for(n, many_rows) < 4 * wave) {
    scan_in_tiles<few_rows>(device_in, device_out, n, device_workspace);
  } else {
    scan_in_tiles<many_rows>(device_in, device_out, n, device_workspace);
  }
  // </solution>
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const std::vector<unsigned> values = demo::keys(argc, argv);
  const int n = values.size();
  unsigned* device_values = demo::to_device(values);
  unsigned* device_sums = demo::to_device(std::vector<unsigned>(n));
  void* device_workspace = nullptr;
  CUDA_CHECK(cudaMalloc(&device_workspace, fast_scan_workspace(n)));

  fast_scan(device_values, device_sums, n, device_workspace);

  std::vector<unsigned> expected(n);
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0u);
  printf("%d sums: %s\n", n, demo::to_host(device_sums, n) == expected ? "right" : "WRONG");
  CUDA_CHECK(cudaFree(device_values));
  CUDA_CHECK(cudaFree(device_sums));
  CUDA_CHECK(cudaFree(device_workspace));
}
