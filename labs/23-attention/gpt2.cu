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

/// Sets x to the sum of row `token` of token_embedding and row `position` of position_embedding.
/// x and each row have `width` elements.
void embed(const float* token_embedding, const float* position_embedding, int token, int position, float* x,
           int width) {
  // TODO: launch the kernel.
}

// TODO: write the kernel for layer_norm. You can start from your 21/layer-norm.

/// Sets y[i] = (x[i] - mean) / sqrt(variance + gpt2::norm_epsilon) * norm.gain[i] + norm.bias[i], for i < width.
/// `variance` is the mean of (x[i] - mean)^2. It may be 0.
void layer_norm(gpt2::Norm<float> norm, const float* x, float* y, int width) {
  // TODO: launch the kernel.
}

/// What `linear` does with the result of each row.
enum class Epilogue {
  store,  ///< y[row] = result
  gelu,   ///< y[row] = gelu(result)
  add,    ///< y[row] += result
};

__device__ inline float gelu(float x) { return 0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x))); }

// TODO: write the kernel for linear. You can start from your 21/half-matvec.

/// For each row of weights.matrix, the result is the dot product of the row and x, plus weights.bias[row].
/// If weights.bias is nullptr, there is no bias. The epilogue says how the result goes into y[row].
/// There are 1 to 65,536 rows. The number of columns is a multiple of 64, from 64 to 6400.
/// Each row has a warp or a block of its own. The loads of the matrix and of x are coalesced, and fetch float4s.
void linear(gpt2::Linear<float> weights, const float* x, float* y, Epilogue epilogue) {
  // TODO: launch the kernel.
}

// TODO: write the kernel for attend. You can start from your 23/kv-cache, whose cache has another layout.

/// One layer's attention for the token at `position`, where 0 <= position < max_context.
/// qkv holds the token's query, key and value, with `width` elements each. keys and values have one row of `width`
/// elements for each position. The rows before `position` are filled, and the others may hold anything.
/// Stores the new key and value in row `position`, and changes no other row. Head h uses the elements from
/// h * head_size on, of every vector. Its part of y is the sum of the values of positions 0 to `position`, weighted by
/// softmax(query . key / sqrt(head_size)). The scores may be too large for expf.
void attend(const float* qkv, float* keys, float* values, int position, float* y, int width) {
  // TODO: launch the kernel.
}

// TODO: write the kernel for argmax.

/// Returns the index of the highest of n finite logits, where 1 <= n <= 65,536. If several are equal, it returns the
/// first. Only the index is copied to the host.
int argmax(const float* logits, int n) {
  // TODO: launch the kernel, and copy its result. labkit::DeviceArray<int> can hold it.
  return -1;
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
}

/// Continues the prompt greedily, and calls emit(token) for each of `count` new tokens, in order.
/// The prompt has at least one token, count >= 0, and prompt.size() + count <= config.context.
/// The model runs at most once for each position.
void generate(gpt2::Config config, const float* all_weights, const std::vector<int>& prompt, int count,
              const std::function<void(int)>& emit) {
  // TODO: allocate the cache, the scratch array and the logits. Run the model on the prompt, then on its own tokens.
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  return demo::write_text(argc, argv, [](const demo::Request& request) {
    const labkit::DeviceArray<float> weights(request.weights);
    generate(request.config, weights.data(), request.prompt, request.count, [&](int token) { request.print(token); });
  });
}
