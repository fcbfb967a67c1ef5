// Task 19/fast-spmv (challenge): multiply any sparse matrix by a vector, as fast as cuSPARSE.
//   Read:   handouts/19-fast-spmv.md
//   Check:  ./cudalab check 19/fast-spmv
//   Time:   ./cudalab bench 19/fast-spmv --sweep
//   Build:  nvcc -std=c++17 -O3 -arch=sm_75 -I common labs/19-irregular/fast-spmv.cu -o fast-spmv

#include <labkit/check.hpp>

#include "demo.hpp"

// TODO: start from your kernel in spmv-warp.cu, and apply the handout's optimizations in order.
// <solution>
#include <algorithm>
#include <climits>

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int warps = 32;
constexpr int block_size = warps * warp_size;
constexpr int group_size = 4 * warp_size;  // each lane takes four neighbouring nonzeros of a group
constexpr int groups = 2;
constexpr int step = groups * group_size;      // nonzeros that a warp loads at a time
constexpr int most_shared_bytes = 195 * 1024;  // the L1 cache needs the rest

/// The products at the end of a share whose row goes on in the next share.
struct alignas(8) Carry {
  int row;
  float sum;
};

/// A warp's shared memory. Each array has an element for each nonzero of a step.
struct Scratch {
  float4 sums[step / 4];  // of the nonzero's row, up to this nonzero
  uchar4 ends[step / 4];  // 1 if it is the last nonzero of its row
};

/// A lane's nonzeros of one step.
struct Nonzeros {
  int4 columns[groups];
  float4 values[groups];
};

/// Where a row's nonzeros are.
struct Extent {
  int begin;
  int end;
};

/// A row past the last one never ends.
__device__ Extent extent_of(const int* row_starts, int n, int row) {
  return row < n ? Extent{row_starts[row], row_starts[row + 1]} : Extent{INT_MAX, INT_MAX};
}

/// Returns the row that holds nonzero k. In each round the lanes test 32 rows, and keep 1/32 of the range.
__device__ int row_of(const int* row_starts, int n, int k) {
  const int lane = threadIdx.x % warp_size;
  int row = 0;
  for (int count = n; count > 1;) {
    count = (count + warp_size - 1) / warp_size;
    const bool is_before = row_starts[row + min((lane + 1) * count, n - row)] <= k;
    row += count * __popc(__ballot_sync(all_lanes, is_before));
  }
  return row;
}

/// Loads elements k to k + 3, and uses 0 from `end` on. They are needed only once, so the caches need not keep them.
template <class Four, class T>
__device__ Four load_four(const T* array, int k, int end) {
  if (k + 3 < end) return __ldcs(reinterpret_cast<const Four*>(array + k));
  return {k < end ? array[k] : 0, k + 1 < end ? array[k + 1] : 0, k + 2 < end ? array[k + 2] : 0, 0};
}

__device__ Nonzeros load_step(const int* columns, const float* values, int first, int end) {
  const int lane = threadIdx.x % warp_size;
  Nonzeros loaded;
#pragma unroll
  for (int group = 0; group < groups; ++group) {
    const int k = first + group * group_size + 4 * lane;
    loaded.columns[group] = load_four<int4>(columns, k, end);
    loaded.values[group] = load_four<float4>(values, k, end);
  }
  return loaded;
}

/// Fills scratch.ends for the nonzeros from `first` to `stop - 1`, and returns the first row that does not end there.
/// `extent` is that of row + lane.
__device__ int mark_row_ends(const int* row_starts, int n, int first, int stop, int row, Extent extent,
                             Scratch& scratch) {
  const int lane = threadIdx.x % warp_size;
#pragma unroll
  for (int group = 0; group < groups; ++group) scratch.ends[group * warp_size + lane] = {0, 0, 0, 0};
  __syncwarp();  // all marks must be cleared before any lane sets one

  while (true) {
    const bool ends_here = extent.end <= stop;
    if (ends_here && extent.begin != extent.end) reinterpret_cast<char*>(scratch.ends)[extent.end - 1 - first] = 1;
    const int ended = __popc(__ballot_sync(all_lanes, ends_here));
    row += ended;
    if (ended < warp_size) break;
    extent = extent_of(row_starts, n, row + lane);
  }
  __syncwarp();  // all marks must be set before any lane reads its own
  return row;
}

/// A segmented scan: returns the sum of the values from the nearest lane that has `restarts` set, up to this lane.
__device__ float segmented_scan(float value, bool restarts) {
  const int lane = threadIdx.x % warp_size;
  const int lanes_to_add = min(__clz(static_cast<int>(__ballot_sync(all_lanes, restarts) << (31 - lane))), lane);
#pragma unroll
  for (int stride = 1; stride < warp_size; stride *= 2) {
    const float below = __shfl_up_sync(all_lanes, value, stride);
    if (stride <= lanes_to_add) value += below;
  }
  return value;
}

/// Returns, for each of the lane's four products, the sum of its row so far. `carry` is the sum of the products after
/// the latest end of a row: before this group at the call, and after this group on return.
__device__ float4 scan_group(float4 products, uchar4 ends, float& carry) {
  const int lane = threadIdx.x % warp_size;
  const auto scan_four = [&](float before) {
    const float x = before + products.x;
    const float y = (ends.x ? 0.0f : x) + products.y;
    const float z = (ends.y ? 0.0f : y) + products.z;
    return float4{x, y, z, (ends.z ? 0.0f : z) + products.w};
  };
  const float own_tail = ends.w ? 0.0f : scan_four(lane == 0 ? carry : 0.0f).w;
  const float tail = segmented_scan(own_tail, (ends.x | ends.y | ends.z | ends.w) != 0);
  const float from_below = __shfl_up_sync(all_lanes, tail, 1);
  const float4 sums = scan_four(lane == 0 ? carry : from_below);
  carry = __shfl_sync(all_lanes, tail, warp_size - 1);
  return sums;
}

/// Stores y for the rows from `row` to `next_row - 1`, in coalesced requests. `extent` is that of row + lane.
__device__ void store_rows(const int* row_starts, float* y, int n, int first, int row, int next_row, Extent extent,
                           const Scratch& scratch) {
  const int lane = threadIdx.x % warp_size;
  const float* sums = reinterpret_cast<const float*>(scratch.sums);
  __syncwarp();  // all sums must be stored before any lane reads that of its row
  for (int own = row + lane; own < next_row; own += warp_size) {
    if (own != row + lane) extent = extent_of(row_starts, n, own);
    y[own] = extent.begin == extent.end ? 0.0f : sums[extent.end - 1 - first];
  }
}

__global__ void __launch_bounds__(block_size, 1)
    multiply_shares(const int* __restrict__ row_starts, const int* __restrict__ columns,
                    const float* __restrict__ values, const float* __restrict__ x, float* __restrict__ y, int n,
                    int nonzeros, int share, int cached, Carry* __restrict__ carries) {
  extern __shared__ float cached_x[];
  __shared__ Scratch scratches[warps];
  for (int i = threadIdx.x; i < cached; i += block_size) cached_x[i] = x[i];
  __syncthreads();  // the whole copy must be stored before any warp reads it
  const auto x_at = [&](int column) { return column < cached ? cached_x[column] : x[column]; };

  const int lane = threadIdx.x % warp_size, warp = threadIdx.x / warp_size;
  Scratch& scratch = scratches[warp];
  const int index = blockIdx.x * warps + warp;
  const int begin = index * share, end = min(begin + share, nonzeros);
  if (begin >= end) return;

  Nonzeros own = load_step(columns, values, begin, end);
  int row = row_of(row_starts, n, begin);
  if (begin == 0) row = 0;  // the first share also has any empty rows before the first nonzero
  Extent extent = extent_of(row_starts, n, row + lane);
  float carry = 0.0f;
  for (int first = begin; first < end; first += step) {
    float4 factors[groups];
#pragma unroll
    for (int group = 0; group < groups; ++group) {
      const int4 column = own.columns[group];
      factors[group] = {x_at(column.x), x_at(column.y), x_at(column.z), x_at(column.w)};
    }
    const Nonzeros next = load_step(columns, values, first + step, end);  // in flight while this step is added up
    const int next_row = mark_row_ends(row_starts, n, first, min(first + step, end), row, extent, scratch);
    const Extent next_extent = extent_of(row_starts, n, next_row + lane);
#pragma unroll
    for (int group = 0; group < groups; ++group) {
      const float4 a = own.values[group], b = factors[group];
      const int slot = group * warp_size + lane;
      scratch.sums[slot] = scan_group({a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}, scratch.ends[slot], carry);
    }
    store_rows(row_starts, y, n, first, row, next_row, extent, scratch);
    own = next;
    row = next_row;
    extent = next_extent;
  }
  if (lane == 0) carries[index] = {row, carry};
}

/// The last share has no carry, because every row has ended by then.
__global__ void add_carries(const Carry* carries, int shares, float* y) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < shares - 1) atomicAdd(&y[carries[index].row], carries[index].sum);
}

int divide_up(int a, int b) { return (a + b - 1) / b; }

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0, value = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// How many elements of x each block keeps in shared memory. Shared memory is taken from the L1 cache, which needs
/// room for the loads that are in flight.
int elements_to_cache(int n) {
  const int bytes = std::min(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), most_shared_bytes);
  return std::min(n, static_cast<int>((bytes - warps * sizeof(Scratch)) / sizeof(float)));
}
// </solution>

/// Returns the size in bytes of the workspace that fast_spmv needs: from 0 to 16 * nonzeros + 2^24.
size_t fast_spmv_workspace(int nonzeros) {
  // TODO: return enough bytes for whatever your kernels pass to each other.
  // <solution>
  // <starter> return 0;
  return divide_up(nonzeros, step) * sizeof(Carry);  // a share is at least one step
  // </solution>
}

/// Sets y = A x, where A is a matrix of n rows and n columns in CSR format, and nonzeros = row_starts[n]. A row may
/// have any length, and its columns may be in any order. An empty row gives 0. 0 <= n, nonzeros <= 2^30.
/// The arrays and the workspace are in device memory, start at a multiple of 256 bytes, and do not overlap. Only y and
/// the workspace may change, and both may contain any values when the call begins.
/// Uses the default stream, and may return before its kernels finish.
void fast_spmv(const int* device_row_starts, const int* device_columns, const float* device_values,
               const float* device_x, float* device_y, int n, int nonzeros, void* device_workspace) {
  // TODO: launch your kernels.
  // <solution>
  if (nonzeros == 0) {
    CUDA_CHECK(cudaMemsetAsync(device_y, 0, n * sizeof(float)));
    return;
  }
  // One block for each SM, so that each SM copies x only once.
  const int share = step * divide_up(nonzeros, step * warps * device_attribute(cudaDevAttrMultiProcessorCount));
  const int shares = divide_up(nonzeros, share);
  Carry* carries = static_cast<Carry*>(device_workspace);
  const int cached = elements_to_cache(n);
  const int cached_bytes = cached * sizeof(float);
  CUDA_CHECK(cudaFuncSetAttribute(multiply_shares, cudaFuncAttributeMaxDynamicSharedMemorySize, cached_bytes));
  multiply_shares<<<divide_up(shares, warps), block_size, cached_bytes>>>(
      device_row_starts, device_columns, device_values, device_x, device_y, n, nonzeros, share, cached, carries);
  CUDA_CHECK(cudaGetLastError());
  add_carries<<<(shares + 255) / 256, 256>>>(carries, shares, device_y);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

// The code below is not graded. You may change it.

int main() {
  constexpr int most_nonzeros = 4096 * 128;  // in the matrices of demo.hpp
  const labkit::DeviceArray<char> workspace(fast_spmv_workspace(most_nonzeros));
  demo::time_products(
      [&](const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n,
          int nonzeros) { fast_spmv(row_starts, columns, values, x, y, n, nonzeros, workspace.data()); });
}
