// Task 23/fast-attention (challenge): causal attention on halves that is as fast as FlashAttention-2, or as cuDNN.
//   Read:   handouts/23-fast-attention.md#the-ladder
//   Check:  ./cudalab check 23/fast-attention
//   Time:   ./cudalab bench 23/fast-attention
//   Build:  nvcc -std=c++17 -O3 -arch=sm_90a -I common labs/23-attention/fast-attention.cu -lcuda -o fast-attention

#include <algorithm>
#include <cmath>
#include <labkit/check.hpp>
#include <labkit/hopper.cuh>
#include <labkit/mma.cuh>

#include "demo.hpp"

using namespace labkit;

// TODO: write the kernel. Start from your flash-attention.cu, and add the handout's techniques one at a time.
// <solution>
constexpr int head_size = 64;
constexpr unsigned all_lanes = 0xffffffff;

/// exp(dot / sqrt(64)) is 2 to the power of dot * scale. The maxima below are such powers too.
constexpr float scale = 1.44269504f / 8;

/// 2 to the power of x, in one instruction of the special function unit. A result below 2^-126 becomes 0.
__device__ float fast_exp2(float x) {
  float power = 0.0f;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  return power;
}

/// The online softmax of 16 queries, in the registers of one warp, for tiles of `keys` keys.
/// Lane l has rows l / 4 and l / 4 + 8, which it calls row 0 and row 1. In `scores` and `sums`, element [j][i] is in
/// its row i / 2, and in column 8 j + l % 4 * 2 + i % 2. So four neighbouring lanes share each row.
template <int keys>
struct Rows {
  float scores[keys / 8][4];       // the dot products of the current tile
  unsigned weights[keys / 16][4];  // their exponentials, as pairs of halves: the first operand of the second product
  float sums[head_size / 8][4] = {};
  float top[2] = {-INFINITY, -INFINITY};
  float total[2] = {};  // of this lane's columns only

  /// Hides the keys that come after each query. The warp's first query sees the tile's keys 0 to `last_key`.
  __device__ void mask(int last_key) {
    const int lane = threadIdx.x % 32, limit = last_key + lane / 4 - lane % 4 * 2;
#pragma unroll
    for (int j = 0; j < keys / 8; ++j) {
      for (int i = 0; i < 4; ++i) {
        if (8 * j + i % 2 - i / 2 * 8 > limit) scores[j][i] = -INFINITY;
      }
    }
  }

  /// The largest of this lane's scores in one of its rows.
  __device__ float own_maximum(int row) const {
    float even = scores[0][2 * row], odd = scores[0][2 * row + 1];
#pragma unroll
    for (int j = 1; j < keys / 8; ++j) {
      even = fmaxf(even, scores[j][2 * row]);
      odd = fmaxf(odd, scores[j][2 * row + 1]);
    }
    return fmaxf(even, odd) * scale;
  }

  /// The old maxima may stay while no weight is above 2^8. Half precision holds such a weight as exactly as a weight
  /// of 1, and the division by the total cancels the larger scale.
  __device__ bool maxima_are_too_low() const {
    const float first = own_maximum(0), second = own_maximum(1);
    return __any_sync(all_lanes, first > top[0] + 8 || second > top[1] + 8);
  }

  /// Takes this tile's scores into the maxima, and rescales the totals and the sums.
  __device__ void raise_maxima() {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float new_top = fmaxf(top[row], own_maximum(row));
      for (int reach = 1; reach <= 2; reach *= 2) new_top = fmaxf(new_top, __shfl_xor_sync(all_lanes, new_top, reach));
      const float factor = fast_exp2(top[row] - new_top);
      top[row] = new_top;
      total[row] *= factor;
      for (float (&part)[4] : sums) {
        part[2 * row] *= factor;
        part[2 * row + 1] *= factor;
      }
    }
  }

  /// Sets the weights from the scores. Returns the sum of this lane's weights in row 0, and that in row 1.
  /// Two results of 16 x 8 have the layout of one first operand of 16 x 16, so no value moves to another lane.
  __device__ float2 weigh() {
    float added[2];
#pragma unroll
    for (int j = 0; j < keys / 8; ++j) {
      for (int row = 0; row < 2; ++row) {
        const float low = fast_exp2(scores[j][2 * row] * scale - top[row]);
        const float high = fast_exp2(scores[j][2 * row + 1] * scale - top[row]);
        added[row] = j == 0 ? low + high : added[row] + (low + high);
        weights[j / 2][j % 2 * 2 + row] = pack_halves(low, high);
      }
    }
    return {added[0], added[1]};
  }

  __device__ void add_to_totals(float2 added) {
    total[0] += added.x;
    total[1] += added.y;
  }

  /// `out` is the matrix of this head.
  __device__ void store(half* out, int first_query, int n) {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      for (int reach = 1; reach <= 2; reach *= 2) total[row] += __shfl_xor_sync(all_lanes, total[row], reach);
      const float share = __fdividef(1.0f, total[row]);
      const int query = first_query + lane / 4 + 8 * row;
      if (query >= n) continue;
      auto* pairs = reinterpret_cast<unsigned*>(&out[query * head_size]);
      for (int j = 0; j < head_size / 8; ++j)
        pairs[4 * j + lane % 4] = pack_halves(sums[j][2 * row] * share, sums[j][2 * row + 1] * share);
    }
  }
};

/// One block of queries of one head. The blocks are counted from the end, so those with the most keys come first.
struct Job {
  int head;
  int from_end;
};

/// The jobs of 16 heads come before those of the next 16, so that their keys and values stay in the L2 cache.
__device__ Job job_at(int index, int heads, int jobs_per_head) {
  constexpr int together = 16;
  const int first_head = index / (together * jobs_per_head) * together, count = min(together, heads - first_head);
  const int within = index - first_head * jobs_per_head;
  return {first_head + within % count, within / count};
}

/// The shuffle shows the compiler that all lanes have the same value, so that it keeps one copy for the whole warp.
__device__ int warp_index() { return __shfl_sync(all_lanes, threadIdx.x / 32, 0); }

// With mma and cp.async, for every card from compute capability 8.0 on.
namespace any_card {

constexpr int warps = 4;
constexpr int parts = 2;  // a warp has this many times 16 queries, and uses each fragment of k and v for all of them
constexpr int block_queries = 16 * parts * warps;
constexpr int tile_keys = 64;
constexpr int row_chunks = head_size / chunk_halves;

struct Tile {
  Chunk chunks[tile_keys][row_chunks];

  /// The swizzle puts the same chunk of 8 consecutive rows into different banks.
  __device__ Chunk* at(int row, int chunk) { return &chunks[row][chunk ^ row % 8]; }

  /// Starts to copy the rows of a matrix from `first_key` on. Those from n on become 0.
  __device__ void fetch(const half* matrix, int first_key, int n) {
    const int own_row = threadIdx.x / row_chunks, chunk = threadIdx.x % row_chunks;
    const half* from = matrix + (first_key + own_row) * head_size + chunk * chunk_halves;
    Chunk* to = at(own_row, chunk);
#pragma unroll
    for (int row = 0; row < tile_keys; row += 32 * warps / row_chunks) {
      copy_async(to + row * row_chunks, from + row * head_size, first_key + own_row + row < n);
    }
  }
};

using WarpRows = Rows<tile_keys>[parts];
using WarpQueries = unsigned[parts][head_size / 16][4];

/// Each query is read only once, so its fragments come straight from global memory. Rows from n on are never stored.
__device__ void load_queries(WarpQueries& queries, const half* q, int first_query, int n) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int part = 0; part < parts; ++part) {
    for (int i = 0; i < 4; ++i) {
      const int query = min(first_query + 16 * part + i % 2 * 8 + lane / 4, n - 1);
      const auto* pairs = reinterpret_cast<const unsigned*>(&q[query * head_size]);
      for (int c = 0; c < head_size / 16; ++c) queries[part][c][i] = pairs[8 * c + i / 2 * 4 + lane % 4];
    }
  }
}

__device__ void compute_scores(WarpRows& rows, const WarpQueries& queries, Tile& k_tile) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (int j = 0; j < tile_keys / 8; ++j) {
    for (auto& part : rows) {
      for (float& score : part.scores[j]) score = 0.0f;
    }
    for (int c = 0; c < head_size / 16; c += 2) {
      unsigned keys[4];  // 8 keys, and 32 of their columns
      load_matrices(keys, k_tile.at(lane % 8, 2 * c + lane / 8) + 8 * j * row_chunks);
      for (int part = 0; part < parts; ++part) {
        mma(rows[part].scores[j], queries[part][c], keys[0], keys[1]);
        mma(rows[part].scores[j], queries[part][c + 1], keys[2], keys[3]);
      }
    }
  }
}

__device__ void add_values(WarpRows& rows, Tile& v_tile) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (int j = 0; j < tile_keys / 16; ++j) {
    for (int c = 0; c < head_size / 8; c += 2) {
      unsigned values[4];  // 16 values, and 16 of their columns
      load_transposed(values, v_tile.at(lane % 16, c + lane / 16) + 16 * j * row_chunks);
      for (auto& part : rows) {
        mma(part.sums[c], part.weights[j], values[0], values[1]);
        mma(part.sums[c + 1], part.weights[j], values[2], values[3]);
      }
    }
  }
}

__global__ void __launch_bounds__(32 * warps, 2)
    mma_kernel(const half* q, const half* k, const half* v, half* out, int heads, int n) {
  __shared__ alignas(128) Tile k_tiles[2], v_tiles[2];
  const int jobs_per_head = (n + block_queries - 1) / block_queries;
  const Job job = job_at(blockIdx.x, heads, jobs_per_head);
  const int head_start = job.head * n * head_size, block_start = (jobs_per_head - 1 - job.from_end) * block_queries;
  const int first_query = block_start + 16 * parts * warp_index();
  const auto fetch = [&](int tile) {
    k_tiles[tile % 2].fetch(k + head_start, tile * tile_keys, n);
    v_tiles[tile % 2].fetch(v + head_start, tile * tile_keys, n);
    commit_copies();
  };

  const int last_tile = (min(block_start + block_queries, n) - 1) / tile_keys;
  fetch(last_tile);
  WarpQueries queries;
  load_queries(queries, q + head_start, first_query, n);
  WarpRows rows;
  for (int tile = last_tile; tile >= 0; --tile) {
    wait_for_copies<0>();
    __syncthreads();  // this tile must be complete, and all reads of the other buffer must end before its next copy
    if (tile > 0) fetch(tile - 1);
    const int last_key = first_query - tile * tile_keys;
    if (last_key < 0) continue;  // all these keys come after all of this warp's queries

    compute_scores(rows, queries, k_tiles[tile % 2]);
    if (last_key < tile_keys) {
#pragma unroll
      for (int part = 0; part < parts; ++part) rows[part].mask(last_key + 16 * part);
    }
#pragma unroll
    for (auto& part : rows) {
      if (part.maxima_are_too_low()) part.raise_maxima();
    }
#pragma unroll
    for (auto& part : rows) part.add_to_totals(part.weigh());
    add_values(rows, v_tiles[tile % 2]);
  }
#pragma unroll
  for (int part = 0; part < parts; ++part) rows[part].store(out + head_start, first_query + 16 * part, n);
}

void launch(const half* q, const half* k, const half* v, half* out, int heads, int n) {
  const int jobs = heads * ((n + block_queries - 1) / block_queries);
  mma_kernel<<<jobs, 32 * warps>>>(q, k, v, out, heads, n);
}

}  // namespace any_card

// With TMA and wgmma, for compute capability 9.0. One block stays on each SM, and does one job after another.
namespace sm90 {

constexpr int consumers = 4;  // warpgroups that compute. One more warpgroup is the producer, which starts the copies
constexpr int threads = 128 * (consumers + 1);
constexpr int block_queries = 64 * consumers;
constexpr int tile_keys = 64;
constexpr int stages = 8;

/// The keys and the values of one tile. Each row is 128 bytes, which TMA swizzles.
struct Stage {
  half k[tile_keys][head_size];
  half v[tile_keys][head_size];
};

struct Tiles {
  half q[2][block_queries][head_size];  // the next job's queries arrive during this job
  Stage ring[stages];
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
/// Starts scores = q k^T. `q` points to the 64 queries of this warpgroup.
__device__ void start_scores(Rows<tile_keys>& rows, const half* q, const Stage& stage) {
  hopper::begin_products();
#pragma unroll
  for (int c = 0; c < head_size; c += 16) hopper::wgmma(rows.scores, q + c, &stage.k[0][c], /*add=*/c > 0);
  hopper::commit_products();
}

/// Starts sums += weights v.
__device__ void start_values(Rows<tile_keys>& rows, const Stage& stage) {
  hopper::pin(rows.weights);
  hopper::pin(rows.sums);
  hopper::begin_products();
  hopper::wgmma(rows.sums, rows.weights, stage.v[0]);
  hopper::commit_products();
}

/// This block's job in a round. The jobs are sorted by their number of keys, and every second round deals them to the
/// blocks in reverse order. So all blocks get nearly the same work.
__device__ Job job_in(unsigned round, int heads) {
  const int index = round * gridDim.x + (round % 2 == 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x);
  return {index % heads, index / heads};
}

/// The jobs are placed from the end of the text, so that the one that is only partly filled is the cheapest. Its first
/// query may be negative. Each warpgroup starts at a multiple of 64, so that only one of its tiles needs the mask.
__device__ int end_of(Job job, int n) { return (n + 63) / 64 * 64 - job.from_end * block_queries; }

/// Buffers that the producer fills and the consumers empty, in order. Use number i is of buffer i % size.
template <unsigned size>
struct Ring {
  hopper::Mbarrier full[size], empty[size];

  __device__ void init() {
    for (hopper::Mbarrier& barrier : full) barrier.init(1);
    for (hopper::Mbarrier& barrier : empty) barrier.init(4 * consumers);
  }

  /// The producer waits until the buffer is free. Returns the mbarrier that tells the consumers when it is full.
  __device__ hopper::Mbarrier& acquire(unsigned use) {
    empty[use % size].wait(use / size - 1);
    return full[use % size];
  }

  __device__ void wait(unsigned use) { full[use % size].wait(use / size); }

  /// Each consumer warp calls this when it needs the buffer no more.
  __device__ void release(unsigned use) {
    __syncwarp();
    if (threadIdx.x % 32 == 0) empty[use % size].arrive();
  }
};

struct Signals {
  Ring<stages> tiles;
  Ring<2> queries;
};

/// One thread runs this. It copies the queries of each job, and then its tiles from the last one to the first.
__device__ void produce(Tiles& tiles, Signals& signals, const CUtensorMap& q, const CUtensorMap& k,
                        const CUtensorMap& v, int heads, int n) {
  for (unsigned round = 0, step = 0;; ++round) {
    const Job job = job_in(round, heads);
    const int end = end_of(job, n);
    if (end <= 0) return;
    hopper::Mbarrier& q_full = signals.queries.acquire(round);
    q_full.arrive_and_expect(sizeof(tiles.q[0]));
    hopper::load_box(tiles.q[round % 2], q, job.head * n + end - block_queries, 0, q_full);
#pragma unroll 1  // the producer has few registers
    for (int tile = (end - 1) / tile_keys; tile >= 0; --tile, ++step) {
      hopper::Mbarrier& full = signals.tiles.acquire(step);
      full.arrive_and_expect(sizeof(Stage));
      hopper::load_box(tiles.ring[step % stages].k, k, job.head * n + tile * tile_keys, 0, full);
      hopper::load_box(tiles.ring[step % stages].v, v, job.head * n + tile * tile_keys, 0, full);
    }
  }
}

/// Goes through the tiles from `tile`, which is on the diagonal, down to 0. `step` counts the uses of the ring.
__device__ void attend(Rows<tile_keys>& rows, const half* q, int first_query, int tile, const Tiles& tiles,
                       Ring<stages>& ring, unsigned& step) {
  ring.wait(step);
  start_scores(rows, q, tiles.ring[step % stages]);
  hopper::wait_for_sums(rows.scores);
  rows.mask(first_query - tile * tile_keys);
  rows.raise_maxima();
  rows.add_to_totals(rows.weigh());

  for (; tile > 0; --tile, ++step) {
    // One wait serves two products: the scores of the next tile, and the values of this one.
    ring.wait(step + 1);
    start_scores(rows, q, tiles.ring[(step + 1) % stages]);
    start_values(rows, tiles.ring[step % stages]);
    hopper::wait_for_sums(rows.sums);
    hopper::pin(rows.scores);
    hopper::pin(rows.weights);
    ring.release(step);

    // Try the old maxima first. No weight is above the sum of the weights, so a small sum shows that all fit in a half.
    float2 added = rows.weigh();
    if (__builtin_expect(__any_sync(all_lanes, added.x + added.y > 32768.0f), 0)) {
      rows.raise_maxima();
      added = rows.weigh();
    }
    rows.add_to_totals(added);
  }

  start_values(rows, tiles.ring[step % stages]);
  hopper::wait_for_sums(rows.sums);
  ring.release(step++);
}

__device__ void consume(const Tiles& tiles, Signals& signals, int warp, half* out, int heads, int n) {
  for (unsigned round = 0, step = 0;; ++round) {
    const Job job = job_in(round, heads);
    const int end = end_of(job, n), first_query = end - block_queries + 16 * warp;
    if (end <= 0) return;
    signals.queries.wait(round);
    int tile = (end - 1) / tile_keys;
    for (; tile >= 0 && tile * tile_keys > first_query; --tile, ++step) {  // only the later warpgroups need these
      signals.tiles.wait(step);
      signals.tiles.release(step);
    }
    if (tile >= 0) {
      Rows<tile_keys> rows;
      attend(rows, tiles.q[round % 2][warp / 4 * 64], first_query, tile, tiles, signals.tiles, step);
      rows.store(out + job.head * n * head_size, first_query, n);
    }
    signals.queries.release(round);
  }
}
#endif

__global__ void __launch_bounds__(threads, 1)
    wgmma_kernel(const __grid_constant__ CUtensorMap q, const __grid_constant__ CUtensorMap k,
                 const __grid_constant__ CUtensorMap v, half* out, int heads, int n) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ Signals signals;
  Tiles& tiles = hopper::aligned_shared<Tiles>();
  if (threadIdx.x == 0) {
    signals.tiles.init();
    signals.queries.init();
  }
  __syncthreads();  // no thread may use an mbarrier before it is initialized

  // Each thread starts with 96 registers, and 24 + 4 * 112 is at most 5 * 96.
  const int warp = warp_index();
  if (warp / 4 == consumers) {
    hopper::give_up_registers<24>();
    if (threadIdx.x == 128 * consumers) produce(tiles, signals, q, k, v, heads, n);
  } else {
    hopper::take_registers<112>();
    consume(tiles, signals, warp, out, heads, n);
  }
#endif
}

void launch(const half* q, const half* k, const half* v, half* out, int heads, int n) {
  constexpr int shared_bytes = sizeof(Tiles) + hopper::box_alignment;
  CUDA_CHECK(cudaFuncSetAttribute(wgmma_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  int device = 0, sms = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  const int blocks = std::min(sms, heads * ((n + block_queries - 1) / block_queries));
  // To TMA, all the heads are one tall matrix. A tile may reach into the next head, but the mask hides those keys.
  wgmma_kernel<<<blocks, threads, shared_bytes>>>(hopper::tensor_map(q, heads * n, head_size, block_queries),
                                                  hopper::tensor_map(k, heads * n, head_size, tile_keys),
                                                  hopper::tensor_map(v, heads * n, head_size, tile_keys), out, heads,
                                                  n);
}

}  // namespace sm90
// </solution>

/// Sets out to the causal attention of q, k and v. Each is in device memory from cudaMalloc, and has `heads` matrices
/// of n x 64, one after another. heads is from 0 to 4096, n is from 0 to 100,000, and no array has more than 2^30
/// elements. All inputs are finite, and scores may be as large as 300 or as small as -300.
/// The weights may be rounded to halves. For values from -1 to 1, each result is within 0.003 of the exact one.
/// The function uses the default stream, and need not wait for the kernel to finish.
void fast_attention(const half* device_q, const half* device_k, const half* device_v, half* device_out, int heads,
                    int n) {
  // TODO: launch your kernel.
  // <solution>
  if (heads == 0 || n == 0) return;
  static const bool has_wgmma = hopper::is_compiled(sm90::wgmma_kernel);
  const auto launch = has_wgmma ? sm90::launch : any_card::launch;
  launch(device_q, device_k, device_v, device_out, heads, n);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) { demo::show_attention(fast_attention, argc, argv); }
