// Task 13/fast-matmul (challenge): a matrix product in full single precision (FP32) that is as fast as cuBLAS.
//   Read:   handouts/13-fast-matmul.md#the-ladder
//   Check:  ./cudalab check 13/fast-matmul
//   Time:   ./cudalab bench 13/fast-matmul
//   Build:  nvcc -std=c++17 -O3 -I common labs/13-matrix-multiply/fast-matmul.cu -o fast-matmul

#include <cstdint>
#include <labkit/check.hpp>

#include "demo.hpp"

// TODO: write the kernel. Start from your register-tiles.cu, and add the handout's techniques one at a time.
// <solution>
#include <algorithm>

constexpr int depth = 8;           // the length of one step along k
constexpr int thread_columns = 8;  // the columns of c that one thread computes

// The kernel is built for three tilings, which the templates call T. A block computes size x size elements of c, and
// each of its threads has thread_rows of the rows. `speed` is measured on an H200, with matrices that keep every SM
// busy.
struct Large {
  static constexpr int size = 128, thread_rows = 16, threads = 128, blocks_per_sm = 2;
  static constexpr double speed = 1.0;
};

/// Rows that are not aligned need four times as many loads. With twice the warps, an SM hides more of their latency.
struct LargeUnaligned : Large {
  static constexpr int thread_rows = 8, threads = 256;
};

struct Small {
  static constexpr int size = 64, thread_rows = 8, threads = 64, blocks_per_sm = 6;
  static constexpr double speed = 0.93;
};

/// Consecutive floats that one instruction loads or stores. Floats<4> is like float4, but its elements can be indexed.
template <int width>
struct alignas(width * sizeof(float)) Floats {
  float at[width];
};

template <int width>
__device__ Floats<width> read(const float* from) {
  return *reinterpret_cast<const Floats<width>*>(from);
}

template <int width>
__device__ void write(float* to, Floats<width> values) {
  *reinterpret_cast<Floats<width>*>(to) = values;
}

template <int width>
__device__ void add_atomically(float* to, Floats<width> values) {
  for (int i = 0; i < width; ++i) atomicAdd(to + i, values.at[i]);
}

#if __CUDA_ARCH__ >= 900  // from compute capability 9.0 on, one instruction adds four floats
__device__ void add_atomically(float* to, Floats<4> values) {
  atomicAdd(reinterpret_cast<float4*>(to), make_float4(values.at[0], values.at[1], values.at[2], values.at[3]));
}
#endif

/// The tile of a is transposed, so that the values that a thread reads are consecutive in both tiles.
/// The padding of 4 floats prevents bank conflicts in the stores that transpose it.
template <class T>
struct alignas(16) Tiles {
  float a[depth][T::size + 4];
  float b[depth][T::size];
};

/// The column of the matrices that a column of the tile stands for. A thread has four consecutive columns of the tile.
/// With width 1 they stand for columns that are 8 apart, so that the 8 lanes of a row write consecutive floats of c.
template <int width>
__device__ int matrix_column(int left, int column) {
  return left + (width == 4 ? column : column / 32 * 32 + column % 4 * 8 + column % 32 / 4);
}

/// Holds one thread's part of the next tiles in registers, between the load from global memory and the store to shared.
template <class T, int width>
struct PrefetchRegisters {
  static constexpr int per_load = T::threads * width;  // floats that the block loads with one instruction
  static constexpr int a_rows = per_load / depth, b_rows = per_load / T::size;  // tile rows in each load
  static constexpr int loads = T::size * depth / per_load;                      // for each tile

  const int a_row = threadIdx.x / (depth / width), a_column = threadIdx.x % (depth / width) * width;
  const int b_row = threadIdx.x / (T::size / width), b_column = threadIdx.x % (T::size / width) * width;
  const float *next_a[loads], *next_b;
  Floats<width> loaded_a[loads], loaded_b[loads];

  /// Clamps each row and column to the last one. This gives wrong sums only outside c, and those are never stored.
  __device__ PrefetchRegisters(const float* a, const float* b, int m, int n, int k, int top, int left) {
    for (int j = 0; j < loads; ++j) next_a[j] = a + min(top + a_row + j * a_rows, m - 1) * k + a_column;
    next_b = b + size_t(b_row) * n + min(matrix_column<width>(left, b_column), n - width);
  }

  /// Starts the loads for the next step. `k_left` values of the inner index remain, and elements after them are 0.
  __device__ void load(int n, int k_left) {
    for (int j = 0; j < loads; ++j) {
      loaded_a[j] = a_column < k_left ? read<width>(next_a[j]) : Floats<width>{};
      next_a[j] += depth;
    }
    for (int j = 0; j < loads; ++j) {
      loaded_b[j] = b_row + j * b_rows < k_left ? read<width>(next_b) : Floats<width>{};
      next_b += size_t(b_rows) * n;
    }
  }

  __device__ void store(Tiles<T>& tiles) const {
    for (int j = 0; j < loads; ++j) {
      for (int i = 0; i < width; ++i) tiles.a[a_column + i][a_row + j * a_rows] = loaded_a[j].at[i];
    }
    for (int j = 0; j < loads; ++j) write(&tiles.b[b_row + j * b_rows][b_column], loaded_b[j]);
  }
};

// Warp tiling. A thread has its rows and columns in groups of four. The lanes of a warp form 4 rows and 8 columns, and
// their groups are next to each other. So a warp reads consecutive floats, with no bank conflicts.
// Lanes 0 and 1 share a column, lanes 2 and 3 share the next column, and so on. Shared memory needs fewer wavefronts
// when lanes with close numbers read the same float4.
template <class T>
constexpr int warps_across = T::size / (8 * thread_columns);

template <class T>
__device__ int row_of(int down) {
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  return warp / warps_across<T> * 4 * T::thread_rows + (lane % 2 + lane / 16 * 2) * 4 + (down / 4 * 16 + down % 4);
}

template <class T>
__device__ int column_of(int across) {
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  return warp % warps_across<T> * 8 * thread_columns + lane / 2 % 8 * 4 + (across / 4 * 32 + across % 4);
}

/// The values of a and b that a thread keeps in registers for one value of the inner index.
template <class T>
struct Fragments {
  Floats<4> a[T::thread_rows / 4], b[thread_columns / 4];

  __device__ Fragments(const Tiles<T>& tiles, int i) {
    for (int group = 0; group < T::thread_rows / 4; ++group) a[group] = read<4>(&tiles.a[i][row_of<T>(4 * group)]);
    for (int group = 0; group < thread_columns / 4; ++group) b[group] = read<4>(&tiles.b[i][column_of<T>(4 * group)]);
  }

  /// Adds the outer product to the sums. The direction changes in each row, so that each product has one input in
  /// common with the previous product, and the hardware need not read that register again.
  __device__ void add_products_to(float (&sums)[T::thread_rows][thread_columns]) const {
#pragma unroll
    for (int down = 0; down < T::thread_rows; ++down) {
      for (int j = 0; j < thread_columns; ++j) {
        const int across = down % 2 == 0 ? j : thread_columns - 1 - j;
        sums[down][across] += a[down / 4].at[down % 4] * b[across / 4].at[across % 4];
      }
    }
  }
};

/// Which block does what. The tiles of c are numbered row by row, and each of the first `whole_tiles` has one block.
/// Each of the other `split_tiles` has `parts` blocks, and each of those takes `part_length` values of the inner index.
struct Plan {
  int tiles_across, whole_tiles, split_tiles = 0, part_length = 0, parts = 0;
  double time = 0;  ///< An estimate, in a unit that is only useful for comparing plans.
};

template <class T, int width>
__global__ void __launch_bounds__(T::threads, T::blocks_per_sm)
    multiply_kernel(const float* a, const float* b, float* c, int m, int n, int k, Plan plan) {
  __shared__ Tiles<T> tiles[2];
  int tile = blockIdx.x, first = 0, length = k;  // this block's range of the inner index
  const bool is_split = tile >= plan.whole_tiles;
  if (is_split) {
    const int part = (tile - plan.whole_tiles) / plan.split_tiles;
    tile -= part * plan.split_tiles;
    first = part * plan.part_length;
    length = min(plan.part_length, k - first);
  }
  const int top = tile / plan.tiles_across * T::size, left = tile % plan.tiles_across * T::size;

  PrefetchRegisters<T, width> prefetch(a + first, b + first * n, m, n, k, top, left);
  prefetch.load(n, length);
  prefetch.store(tiles[0]);
  prefetch.load(n, length - depth);
  __syncthreads();  // all threads must write the first tiles before any thread reads them

  float sums[T::thread_rows][thread_columns] = {};
  int current = 0;
  Fragments<T> fragments(tiles[current], 0);
  for (int k_left = length; k_left > 0; k_left -= depth) {
#pragma unroll
    for (int i = 1; i <= depth; ++i) {
      if (i == 3) {  // early in the step, so that the stores finish well before the barrier
        prefetch.store(tiles[1 - current]);
        prefetch.load(n, k_left - 2 * depth);
      }
      if (i == depth) {
        __syncthreads();  // the new tiles must be complete, and all reads of the old must end before the next store
        current = 1 - current;
      }
      const Fragments<T> next(tiles[current], i % depth);  // loaded while the current fragments are multiplied
      fragments.add_products_to(sums);
      fragments = next;
    }
  }

#pragma unroll
  for (int down = 0; down < T::thread_rows; ++down) {
#pragma unroll
    for (int across = 0; across < thread_columns; across += width) {
      const int row = top + row_of<T>(down), column = matrix_column<width>(left, column_of<T>(across));
      // A float4 store needs four consecutive registers. Adding 0 copies the sums into such registers, so the compiler
      // is free to choose the best registers for the sums in the main loop.
      Floats<width> group;
      for (int i = 0; i < width; ++i) group.at[i] = sums[down][across + i] + 0.0f;
      if (row >= m || column >= n) continue;
      if (is_split) {
        add_atomically(&c[row * n + column], group);
      } else {
        write(&c[row * n + column], group);
      }
    }
  }
}

int divide_up(int total, int each) { return (total + each - 1) / each; }

/// Tries one block for each tile. Then tries splitting the tiles of the last wave along k, so that their parts fill
/// 1 to 8 waves. Returns the plan with the shortest estimated time.
template <class T>
Plan plan_for(int m, int n, int k, int multiprocessors, bool aligned) {
  // Starting a block and storing its sums take about as long as this many values of the inner index.
  const int overhead = aligned ? 32 : 128;
  const int clearing = 16, shortest_part = aligned ? 32 : 88;  // in the same unit

  const int tiles_across = divide_up(n, T::size), tiles = tiles_across * divide_up(m, T::size);
  const int wave = multiprocessors * T::blocks_per_sm;
  const int tail = (tiles - 1) % wave + 1;  // the tiles of the last wave
  const auto time_of = [&](int blocks, int length) { return 1.0 * divide_up(blocks, wave) * (length + overhead); };
  Plan best = {tiles_across, tiles};
  best.time = time_of(tiles, k);
  for (int waves = 1; waves <= 8; ++waves) {
    const int steps = divide_up(divide_up(k, depth), waves * wave / tail);
    const int part_length = std::max(steps * depth, shortest_part), parts = divide_up(k, part_length);
    const double time = time_of(tiles - tail, k) + time_of(tail * parts, part_length) + clearing;
    if (parts > 1 && time < best.time) best = {tiles_across, tiles - tail, tail, part_length, parts, time};
  }
  best.time *= T::blocks_per_sm * T::size * T::size / T::speed;  // an SM's work for one value of the inner index
  return best;
}

template <class T, int width>
void launch(const float* a, const float* b, float* c, int m, int n, int k, const Plan& plan) {
  if (plan.split_tiles > 0) {  // their blocks add to c, so their rows must start as zeros
    const int top = plan.whole_tiles / plan.tiles_across * T::size;
    CUDA_CHECK(cudaMemsetAsync(c + top * n, 0, sizeof(float) * (m - top) * n));
  }
  multiply_kernel<T, width><<<plan.whole_tiles + plan.split_tiles * plan.parts, T::threads>>>(a, b, c, m, n, k, plan);
  CUDA_CHECK(cudaGetLastError());
}

/// Returns true if every row starts at a multiple of 16 bytes, so that the matrix can be accessed as float4s.
bool has_aligned_rows(const float* matrix, int columns) {
  return columns % 4 == 0 && reinterpret_cast<std::uintptr_t>(matrix) % 16 == 0;
}
// </solution>

/// Sets c (m x n) to a (m x k) times b (k x n), with every product and sum in float.
/// All three are stored row by row in device memory, and their addresses need not be multiples of 16 bytes.
/// a and b must not change. Any of m, n and k may be 0, and they need not be multiples of the tile size.
/// m is at most 500,000, and each matrix has at most 2^30 elements.
/// The function uses the default stream, and need not wait for the kernel to finish.
void fast_matmul(const float* device_a, const float* device_b, float* device_c, int m, int n, int k) {
  // TODO: launch one thread block for each tile of c.
  // <solution>
  if (m == 0 || n == 0) return;
  int device = 0, multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const bool aligned = has_aligned_rows(device_a, k) && has_aligned_rows(device_b, n) && has_aligned_rows(device_c, n);
  const Plan large = plan_for<Large>(m, n, k, multiprocessors, aligned);
  const Plan small = plan_for<Small>(m, n, k, multiprocessors, aligned);
  const auto launch_large = aligned ? launch<Large, 4> : launch<LargeUnaligned, 1>;
  const auto launch_small = aligned ? launch<Small, 4> : launch<Small, 1>;
  if (large.time < small.time) {
    launch_large(device_a, device_b, device_c, m, n, k, large);
  } else {
    launch_small(device_a, device_b, device_c, m, n, k, small);
  }
  // </solution>
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) { demo::show_product(fast_matmul, argc, argv); }
