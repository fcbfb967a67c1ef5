// Task 23/gpt2: the language model GPT-2, from your own kernels.
//   Read:   handouts/23-gpt2.md#the-task
//   Check:  ./cudalab check 23/gpt2
//   Run:    ./cudalab run 23/gpt2 -- ~/gpt2 "Alan Turing was a"
//   Build:  nvcc -std=c++17 -O2 -I common labs/23-attention/gpt2.cu -lyaml-cpp -o gpt2
//
// Write the functions in order. The grader tests them in the same order, and shows the first that is wrong.
// In all of them, `width` is a multiple of 64, from 64 to 1600. Every array is in device memory and starts at a
// multiple of 16 bytes, and inputs must not change. Use your own kernels, in the default stream.

#include <cmath>
#include <functional>
#include <labkit/check.hpp>
#include <labkit/device_array.hpp>
#include <vector>

#include "block-reduce.cuh"
#include "model.hpp"
#include "text-demo.hpp"

using gpt2::head_size;  // NOLINT(misc-unused-using-decls): your kernels will use it

[[maybe_unused]] constexpr int max_context = 1024;

// TODO: write the kernel for embed.
// <solution>
__global__ void embed_kernel(const float* token_row, const float* position_row, float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = token_row[i] + position_row[i];
}
// </solution>

/// Sets x to the sum of row `token` of token_embedding and row `position` of position_embedding.
/// x and each row have `width` elements.
void embed(const float* token_embedding, const float* position_embedding, int token, int position, float* x,
           int width) {
  // TODO: launch the kernel.
  // <solution>
  embed_kernel<<<width / head_size, head_size>>>(token_embedding + token * width, position_embedding + position * width,
                                                 x);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

// TODO: write the kernel for layer_norm. You can start from your 21/layer-norm.
// <solution>
/// One block.
__global__ void layer_norm_kernel(gpt2::Norm<float> norm, const float* x, float* y, int width) {
  float sum = 0.0f, squares = 0.0f;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += x[i];
  const float mean = block_sum(sum) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) squares += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrtf(block_sum(squares) / width + gpt2::norm_epsilon);
  for (int i = threadIdx.x; i < width; i += blockDim.x) y[i] = (x[i] - mean) * scale * norm.gain[i] + norm.bias[i];
}
// </solution>

/// Sets y[i] = (x[i] - mean) / sqrt(variance + gpt2::norm_epsilon) * norm.gain[i] + norm.bias[i], for i < width.
/// `variance` is the mean of (x[i] - mean)^2. It may be 0.
void layer_norm(gpt2::Norm<float> norm, const float* x, float* y, int width) {
  // TODO: launch the kernel.
  // <solution>
  layer_norm_kernel<<<1, 128>>>(norm, x, y, width);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

/// What `linear` does with the result of each row.
enum class Epilogue {
  store,  ///< y[row] = result
  gelu,   ///< y[row] = gelu(result)
  add,    ///< y[row] += result
};

__device__ inline float gelu(float x) { return 0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x))); }

// TODO: write the kernel for linear. You can start from your 21/half-matvec.
// <solution>
constexpr int rows_per_block = 4;

/// One warp for each row.
__global__ void linear_kernel(gpt2::Linear<float> weights, const float* x, float* y, Epilogue epilogue) {
  const int row = blockIdx.x * rows_per_block + threadIdx.x / warp_size, lane = threadIdx.x % warp_size;
  if (row >= weights.rows) return;  // the whole warp returns, so no shuffle misses a lane
  const auto* row_quads = reinterpret_cast<const float4*>(weights.matrix + row * weights.columns);
  const auto* x_quads = reinterpret_cast<const float4*>(x);
  float sum = 0.0f;
  for (int i = lane; i < weights.columns / 4; i += warp_size) {
    const float4 w = row_quads[i], v = x_quads[i];
    sum += w.x * v.x + w.y * v.y + w.z * v.z + w.w * v.w;
  }
  sum = warp_sum(sum);
  if (lane != 0) return;
  if (weights.bias != nullptr) sum += weights.bias[row];
  if (epilogue == Epilogue::gelu) sum = gelu(sum);
  if (epilogue == Epilogue::add) sum += y[row];
  y[row] = sum;
}
// </solution>

/// For each row of weights.matrix, the result is the dot product of the row and x, plus weights.bias[row].
/// If weights.bias is nullptr, there is no bias. The epilogue says how the result goes into y[row].
/// There are 1 to 65,536 rows. The number of columns is a multiple of 64, from 64 to 6400.
/// Each row has a warp or a block of its own. The loads of the matrix and of x are coalesced, and fetch float4s.
void linear(gpt2::Linear<float> weights, const float* x, float* y, Epilogue epilogue) {
  // TODO: launch the kernel.
  // <solution>
  const int blocks = (weights.rows + rows_per_block - 1) / rows_per_block;
  linear_kernel<<<blocks, rows_per_block * warp_size>>>(weights, x, y, epilogue);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

// TODO: write the kernel for attend. You can start from your 23/kv-cache, whose cache has another layout.
// <solution>
/// One block for each head, with one thread for each of the head's elements.
__global__ void attend_kernel(const float* qkv, float* keys, float* values, int position, float* y, int width) {
  __shared__ float scores[max_context];
  const int first = blockIdx.x * head_size, own = first + threadIdx.x;
  keys[position * width + own] = qkv[width + own];
  values[position * width + own] = qkv[2 * width + own];
  __syncthreads();  // the new key must be stored before another warp reads it

  // A warp computes one score at a time, so that its loads of the key are coalesced.
  const int lane = threadIdx.x % warp_size;
  float top = -INFINITY;
  for (int p = threadIdx.x / warp_size; p <= position; p += head_size / warp_size) {
    float part = 0.0f;
    for (int i = lane; i < head_size; i += warp_size) part += qkv[first + i] * keys[p * width + first + i];
    const float score = warp_sum(part) / sqrtf(head_size);
    top = fmaxf(top, score);
    if (lane == 0) scores[p] = score;
  }
  top = block_max(top);  // its barriers also make every score visible to the whole block

  float total = 0.0f, sum = 0.0f;
  for (int p = 0; p <= position; ++p) {
    const float weight = expf(scores[p] - top);
    total += weight;
    sum += weight * values[p * width + own];
  }
  y[own] = sum / total;
}
// </solution>

/// One layer's attention for the token at `position`, where 0 <= position < max_context.
/// qkv holds the token's query, key and value, with `width` elements each. keys and values have one row of `width`
/// elements for each position. The rows before `position` are filled, and the others may hold anything.
/// Stores the new key and value in row `position`, and changes no other row. Head h uses the elements from
/// h * head_size on, of every vector. Its part of y is the sum of the values of positions 0 to `position`, weighted by
/// softmax(query . key / sqrt(head_size)). The scores may be too large for expf.
void attend(const float* qkv, float* keys, float* values, int position, float* y, int width) {
  // TODO: launch the kernel.
  // <solution>
  attend_kernel<<<width / head_size, head_size>>>(qkv, keys, values, position, y, width);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
}

// TODO: write the kernel for argmax.
// <solution>
/// One block.
__global__ void argmax_kernel(const float* logits, int n, int* best) {
  float top = -INFINITY;
  int index = n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    if (logits[i] > top) {
      top = logits[i];
      index = i;
    }
  }
  if (threadIdx.x == 0) *best = n;
  const float highest = block_max(top);  // its barriers also put that store before the atomics
  if (top == highest) atomicMin(best, index);
}
// </solution>

/// Returns the index of the highest of n finite logits, where 1 <= n <= 65,536. If several are equal, it returns the
/// first. Only the index is copied to the host.
int argmax(const float* logits, int n) {
  // TODO: launch the kernel, and copy its result. labkit::DeviceArray<int> can hold it.
  // <solution>
  // <starter> return -1;
  const labkit::DeviceArray<int> best(1);
  argmax_kernel<<<1, 256>>>(logits, n, best.data());
  CUDA_CHECK(cudaGetLastError());
  return best.to_host()[0];
  // </solution>
}

/// The KV cache has two matrices of context x width for each layer: the layer's keys, and then its values.
size_t cache_floats(gpt2::Config config) {
  return static_cast<size_t>(config.layers) * 2 * config.context * config.width;
}

/// Room for the vectors that `forward` passes from one step to the next.
size_t scratch_floats(gpt2::Config config) { return 16 * static_cast<size_t>(config.width); }

/// Runs the model on one token, and sets the config.vocabulary logits for the token after it.
/// The cache holds the keys and values of all earlier positions, and gets those of this position.
/// The scratch array may hold anything, before and after. 0 <= position < config.context <= max_context.
void forward(gpt2::Config config, const float* all_weights, int token, int position, float* cache, float* scratch,
             float* logits) {
  // TODO: call the functions above. gpt2::Weights<float> in model.hpp finds the weights of each step.
  // <solution>
  const gpt2::Weights<float> weights(config, all_weights);
  const int width = config.width;
  float* const x = scratch;
  float* const normalized = x + width;
  float* const qkv = normalized + width;
  float* const attended = qkv + 3 * width;
  float* const hidden = attended + width;

  embed(weights.token_embedding(), weights.position_embedding(), token, position, x, width);
  for (int index = 0; index < config.layers; ++index) {
    const gpt2::Layer<float> layer = weights.layer(index);
    float* const keys = cache + index * 2 * config.context * width;
    float* const values = keys + config.context * width;

    layer_norm(layer.attention_norm, x, normalized, width);
    linear(layer.qkv, normalized, qkv, Epilogue::store);
    attend(qkv, keys, values, position, attended, width);
    linear(layer.projection, attended, x, Epilogue::add);

    layer_norm(layer.mlp_norm, x, normalized, width);
    linear(layer.up, normalized, hidden, Epilogue::gelu);
    linear(layer.down, hidden, x, Epilogue::add);
  }
  layer_norm(weights.final_norm(), x, normalized, width);
  linear(weights.output(), normalized, logits, Epilogue::store);
  // </solution>
}

/// Continues the prompt greedily, and calls emit(token) for each of `count` new tokens, in order.
/// The prompt has at least one token, count >= 0, and prompt.size() + count <= config.context.
/// The model runs at most once for each position.
void generate(gpt2::Config config, const float* all_weights, const std::vector<int>& prompt, int count,
              const std::function<void(int)>& emit) {
  // TODO: allocate the cache, the scratch array and the logits. Run the model on the prompt, then on its own tokens.
  // <solution>
  const labkit::DeviceArray<float> cache(cache_floats(config)), scratch(scratch_floats(config)),
      logits(config.vocabulary);
  std::vector<int> text = prompt;
  const int prompt_length = static_cast<int>(prompt.size());
  for (int position = 0; position + 1 < prompt_length + count; ++position) {
    forward(config, all_weights, text[position], position, cache.data(), scratch.data(), logits.data());
    if (position + 1 < prompt_length) continue;  // the prompt gives the next token
    text.push_back(argmax(logits.data(), config.vocabulary));
    emit(text.back());
  }
  // </solution>
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  return demo::write_text(argc, argv, [](const demo::Request& request) {
    const labkit::DeviceArray<float> weights(request.weights);
    generate(request.config, weights.data(), request.prompt, request.count, [&](int token) { request.print(token); });
  });
}
