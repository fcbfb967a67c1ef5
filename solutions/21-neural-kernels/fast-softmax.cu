// Task 21/fast-softmax (challenge): a softmax that takes no longer than a copy of its input.
//   Read:   handouts/21-fast-softmax.md
//   Check:  ./cudalab check 21/fast-softmax
//   Time:   ./cudalab bench 21/fast-softmax
//   Build:  nvcc -std=c++17 -O3 -I common labs/21-neural-kernels/fast-softmax.cu -o fast-softmax

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <labkit/check.hpp>
#include <numeric>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

// TODO: start with your online softmax. Then apply the handout's optimizations in order.
// <solution>
/// The largest of some scores, and the sum of exp(score - maximum) over them.
struct Partial {
  float maximum;
  float sum;
};

__device__ Partial merge(Partial a, Partial b) {
  const float maximum = fmaxf(a.maximum, b.maximum);
  return {maximum, a.sum * __expf(a.maximum - maximum) + b.sum * __expf(b.maximum - maximum)};
}

/// Merges within each group of `lanes` neighbouring lanes. Every lane gets its group's result.
template <int lanes>
__device__ Partial merge_lanes(Partial own) {
  float maximum = own.maximum;
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    maximum = fmaxf(maximum, __shfl_xor_sync(all_lanes, maximum, distance));
  }
  float sum = own.sum * __expf(own.maximum - maximum);
  for (int distance = lanes / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(all_lanes, sum, distance);
  return {maximum, sum};
}

/// Merges within a part of a warp, a warp, or the whole block. A kernel may call it only once.
template <int threads>
__device__ Partial merge_threads(Partial own) {
  if constexpr (threads <= warp_size) {
    return merge_lanes<threads>(own);
  } else {
    constexpr int warps = threads / warp_size;
    __shared__ Partial of_warp[warps];
    own = merge_lanes<warp_size>(own);
    if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = own;
    __syncthreads();  // every warp must store its result before any warp reads the array
    return merge_lanes<warps>(of_warp[threadIdx.x % warps]);
  }
}

/// Streaming data is the first to be removed from the caches.
enum class Cache { normal, streaming };

template <Cache cache>
__device__ float4 load_vector(const float4* address) {
  return cache == Cache::streaming ? __ldcs(address) : *address;
}

template <Cache cache>
__device__ void store_vector(float4* address, float4 value) {
  if constexpr (cache == Cache::streaming) {
    __stcs(address, value);  // clang does not declare this function (lint: format only)
  } else {
    *address = value;
  }
}

/// One thread's part of a row, in registers. A row is a head of up to 3 floats, then aligned float4 vectors, and then a
/// tail of up to 3 floats. The part holds the vectors first, first + threads, and so on. The parts whose `first` is
/// below 6 may also hold one float of the head or the tail.
template <int threads, int vectors, Cache cache = Cache::normal>
class RowPart {
 public:
  /// Loads the part, and replaces each score with exp(score - the part's maximum). The row begins at in[start].
  __device__ RowPart(const float* in, int start, int length, int first)
      : start_(start), length_(length), first_(first) {
    const float4* const body = reinterpret_cast<const float4*>(in + start + head());
    const float4 masked = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};  // changes neither the maximum nor the sum
#pragma unroll
    for (int k = 0; k < vectors; ++k) {
      values_[k] = vector(k) < row_vectors() ? load_vector<cache>(body + vector(k)) : masked;
    }
    edge_ = edge_column() < length ? in[start + edge_column()] : -INFINITY;

    float maximum = fmaxf(edge_, -FLT_MAX);  // finite, because -INFINITY - (-INFINITY) would be NaN
#pragma unroll
    for (const float4& v : values_) maximum = fmaxf(maximum, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));

    edge_ = __expf(edge_ - maximum);
    own_ = {maximum, edge_};
#pragma unroll
    for (float4& v : values_) {
      v = {__expf(v.x - maximum), __expf(v.y - maximum), __expf(v.z - maximum), __expf(v.w - maximum)};
      own_.sum += (v.x + v.y) + (v.z + v.w);
    }
  }

  __device__ Partial partial() const { return own_; }

  /// Stores the probabilities. One factor both rescales to the row's maximum and divides by the row's sum.
  __device__ void store(float* out, Partial row) const {
    const float factor = row.sum == 0.0f ? 0.0f : __expf(own_.maximum - row.maximum) / row.sum;
    float4* const body = reinterpret_cast<float4*>(out + start_ + head());
#pragma unroll
    for (int k = 0; k < vectors; ++k) {
      const float4 v = values_[k];
      const float4 result = {v.x * factor, v.y * factor, v.z * factor, v.w * factor};
      if (vector(k) < row_vectors()) store_vector<cache>(body + vector(k), result);
    }
    if (edge_column() < length_) out[start_ + edge_column()] = edge_ * factor;
  }

 private:
  __device__ int head() const { return min(-start_ & 3, length_); }  // the distance to the next multiple of 4
  __device__ int row_vectors() const { return (length_ - head()) / 4; }
  __device__ int vector(int k) const { return first_ + k * threads; }
  __device__ int edge_column() const { return first_ < head() ? first_ : first_ + 4 * row_vectors(); }

  int start_, length_, first_;
  float4 values_[vectors];
  float edge_;
  Partial own_;
};

/// Short rows share a block, because an SM can hold only a few very small blocks.
template <int threads>
constexpr int rows_per_block = threads <= warp_size ? 128 / threads : 1;

/// `threads` threads hold a whole row.
template <int threads, int vectors>
__global__ void __launch_bounds__(threads* rows_per_block<threads>)
    softmax_in_registers(const float* __restrict__ in, float* __restrict__ out, int rows, int columns) {
  const int row = blockIdx.x * rows_per_block<threads> + threadIdx.x / threads;
  const int length = row < rows ? columns : 0;  // threads with no row must still take part in the shuffles
  const RowPart<threads, vectors> part(in, row * length, length, threadIdx.x % threads);
  part.store(out, merge_threads<threads>(part.partial()));
}

/// For longer rows, which are cut into chunks. The first chunk stays in registers. The others are read twice, and the
/// second read should find them in the L2 cache. So all data that is not needed again is marked as streaming.
template <int threads, int vectors>
__global__ void __launch_bounds__(threads)
    softmax_in_chunks(const float* __restrict__ in, float* __restrict__ out, int columns) {
  using ReadAgain = RowPart<threads, vectors, Cache::normal>;
  using LastRead = RowPart<threads, vectors, Cache::streaming>;
  constexpr int chunk = threads * vectors;
  const int start = blockIdx.x * columns;
  const int end = columns / 4;
  const int tid = threadIdx.x;

  Partial own = {-FLT_MAX, 0.0f};
  for (int first = chunk + tid; first < end; first += chunk) {
    own = merge(own, ReadAgain(in, start, columns, first).partial());
  }
  const LastRead kept(in, start, columns, tid);
  const Partial row = merge_threads<threads>(merge(own, kept.partial()));

  kept.store(out, row);
  for (int first = chunk + tid; first < end; first += chunk) LastRead(in, start, columns, first).store(out, row);
}

template <int threads, int vectors>
void launch_in_registers(const float* in, float* out, int rows, int columns) {
  const int blocks = (rows - 1) / rows_per_block<threads> + 1;
  constexpr int block_size = threads * rows_per_block<threads>;
  softmax_in_registers<threads, vectors><<<blocks, block_size>>>(in, out, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}

struct Choice {
  int most_vectors;  ///< In a row. It may not be more than threads * vectors.
  void (*launch)(const float* in, float* out, int rows, int columns);
};

// Chosen by timing on an H200. For 1024 vectors, <256, 8> was 2% faster than <256, 4>, although both can hold the row.
constexpr Choice choices[] = {
    {16, launch_in_registers<8, 2>},     {32, launch_in_registers<16, 2>},    {128, launch_in_registers<32, 4>},
    {256, launch_in_registers<128, 2>},  {512, launch_in_registers<128, 4>},  {1023, launch_in_registers<256, 4>},
    {2048, launch_in_registers<256, 8>}, {4096, launch_in_registers<512, 8>}, {8192, launch_in_registers<1024, 8>}};
// </solution>

/// Sets each row of `out` to the softmax of that row of `in`. A result may be off by 1e-4 of its value, plus 1e-30.
/// An input is any finite float, or -INFINITY, which gives 0. A row that holds only -INFINITY gives a row of zeros.
/// The matrices are stored row by row. rows >= 0, 1 <= columns <= 2^20, and rows * columns <= 2^30.
/// Both pointers point to device memory, and are multiples of 256 bytes. The input must not change.
/// Uses the default stream, and may return before its kernels finish. Does not use CUB or Thrust.
void fast_softmax(const float* device_in, float* device_out, int rows, int columns) {
  // TODO: launch your kernel.
  // <solution>
  if (rows == 0) return;
  for (const Choice& choice : choices) {
    if (columns / 4 <= choice.most_vectors) return choice.launch(device_in, device_out, rows, columns);
  }
  softmax_in_chunks<1024, 7><<<rows, 1024>>>(device_in, device_out, columns);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const long rows = argc == 3 ? strtol(argv[1], nullptr, 10) : 16;
  const long columns = argc == 3 ? strtol(argv[2], nullptr, 10) : 4096;
  if ((argc != 1 && argc != 3) || rows < 1 || columns < 1 || columns > (1 << 20) || rows > (1 << 30) / columns) {
    fprintf(stderr, "Give no arguments, or the rows and the columns: at most 2^20 columns, and 2^30 elements.\n");
    return EXIT_FAILURE;
  }
  std::vector<float> scores(rows * columns);
  for (size_t i = 0; i < scores.size(); ++i) scores[i] = 1000.0f + i % 7;
  const labkit::DeviceArray<float> device_scores(scores), device_probabilities(scores.size());

  fast_softmax(device_scores.data(), device_probabilities.data(), rows, columns);

  const std::vector<float> probabilities = device_probabilities.to_host();
  printf("%ld rows of %ld scores: on average, a row adds up to %.4f\n", rows, columns,
         std::accumulate(probabilities.begin(), probabilities.end(), 0.0) / rows);
}
