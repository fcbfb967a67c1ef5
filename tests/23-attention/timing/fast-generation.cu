#include <cuda_fp16.h>

#include <cmath>
#include <speed/kit/challenge.cuh>

#include "model.hpp"

using gpt2::head_size;

constexpr gpt2::Config gpt2_small = {12, 768, 50257, 1024};
constexpr float tolerance = 0.03f;  // of a logit, as in the contract. The logits have a standard deviation of about 1

/// The size is the vocabulary. The simulator's smaller sizes also have fewer layers, and make one token. They keep the
/// width, so that each layer takes as long as at the real size.
gpt2::Config model_for(double vocabulary) {
  const int layers = std::max(1.0, std::round(gpt2_small.layers * vocabulary / gpt2_small.vocabulary));
  return {layers, gpt2_small.width, static_cast<int>(vocabulary), layers < gpt2_small.layers ? 64 : 1024};
}

/// A case of the sweep is a number of tokens.
int count_for(double vocabulary, const std::string& kind) {
  if (!kind.empty()) return std::stoi(kind);
  return model_for(vocabulary).layers < gpt2_small.layers ? 1 : 32;
}

/// Weights that keep every vector at about the same scale, so that each step shows in the logits.
struct RandomWeights {
  gpt2::Config config;
  const __half* all;
  std::uint64_t seed;

  /// Elements 8 i to 8 i + 7, which belong to the same part of the model.
  __device__ uint4 operator()(size_t i) const {
    const gpt2::Weights<__half> weights(config, all);
    const __half* place = all + 8 * i;
    const auto is_gain = [&](gpt2::Norm<__half> norm) { return place >= norm.gain && place < norm.bias; };
    float mean = is_gain(weights.final_norm()) ? 1 : 0, columns = config.width;
    if (place < weights.token_embedding()) {
      const gpt2::Layer<__half> layer = weights.layer(8 * i / config.weights_in_layer());
      if (is_gain(layer.attention_norm) || is_gain(layer.mlp_norm)) mean = 1;
      if (place >= layer.down.matrix) columns *= 4;
    }
    const float step = (mean == 1 ? 0.25f : sqrtf(3 / columns)) / 127.5f;
    const std::uint64_t bits = timing::random_bits(seed, i);
    const auto one = [&](int byte) { return __half_as_ushort(mean + step * ((bits >> 8 * byte & 255) - 127.5f)); };
    const auto two = [&](int byte) { return one(byte) + 0x10000U * one(byte + 1); };
    return {two(0), two(2), two(4), two(6)};
  }
};

/// The model in float, for all positions of a known text at once. Element i of position p is at [i * n + p].
struct Reference {
  gpt2::Config config;
  int n;
  timing::DeviceMemory memory =
      timing::allocate(sizeof(float) * n * (6 * config.width + config.vocabulary + config.heads() * n));
  float* x = static_cast<float*>(memory.get());
  float* in = x + config.width * n;
  float* wide = in + config.width * n;
  float* scores = wide + 4 * config.width * n;
  float* logits = scores + config.heads() * n * n;

  void normalize(gpt2::Norm<__half> norm) const {
    timing::each_index(n, [=, x = x, in = in, n = n, width = config.width] __device__(int p) {
      float sum = 0, squares = 0;
      for (int i = 0; i < width; ++i) sum += x[i * n + p];
      const float mean = sum / width;
      for (int i = 0; i < width; ++i) squares += (x[i * n + p] - mean) * (x[i * n + p] - mean);
      const float scale = rsqrtf(squares / width + gpt2::norm_epsilon);
      for (int i = 0; i < width; ++i) {
        in[i * n + p] = (x[i * n + p] - mean) * scale * __half2float(norm.gain[i]) + __half2float(norm.bias[i]);
      }
    });
  }

  enum class Then { store, gelu, add };

  void multiply(gpt2::Linear<__half> linear, const float* from, float* to, Then then) const {
    timing::each_index(linear.rows * n, [=, n = n] __device__(int cell) {
      const __half* row = linear.matrix + cell / n * linear.columns;
      const float* column = from + cell % n;
      float sum = linear.bias == nullptr ? 0 : __half2float(linear.bias[cell / n]);
      for (int i = 0; i < linear.columns; ++i) sum += __half2float(row[i]) * column[i * n];
      if (then == Then::gelu) sum *= (1 + tanhf(0.7978846f * (sum + 0.044715f * sum * sum * sum))) / 2;
      to[cell] = then == Then::add ? to[cell] + sum : sum;
    });
  }

  /// With these weights no score is large, so the softmax needs no maximum.
  void attend() const {
    const float *queries = wide, *keys = queries + config.width * n, *values = keys + config.width * n;
    timing::each_index(config.heads() * n * n, [=, scores = scores, n = n] __device__(int cell) {
      const int first = cell / n / n * head_size, earlier = cell / n % n, p = cell % n;
      float score = 0;
      for (int i = first; i < first + head_size; ++i) score += queries[i * n + p] * keys[i * n + earlier];
      scores[cell] = expf(score / sqrtf(head_size));
    });
    timing::each_index(config.width * n, [=, scores = scores, in = in, n = n] __device__(int cell) {
      const int i = cell / n, p = cell % n;
      float sum = 0, total = 0;
      for (int earlier = 0; earlier <= p; ++earlier) {
        const float weight = scores[(i / head_size * n + earlier) * n + p];
        sum += weight * values[i * n + earlier];
        total += weight;
      }
      in[cell] = sum / total;
    });
  }

  void run(gpt2::Weights<__half> weights, const int* tokens) const {
    timing::each_index(config.width * n, [=, x = x, n = n, width = config.width] __device__(int cell) {
      const int i = cell / n, p = cell % n;
      x[cell] = __half2float(weights.token_embedding()[tokens[p] * width + i]) +
                __half2float(weights.position_embedding()[p * width + i]);
    });
    for (int index = 0; index < config.layers; ++index) {
      const gpt2::Layer<__half> layer = weights.layer(index);
      normalize(layer.attention_norm);
      multiply(layer.qkv, in, wide, Then::store);
      attend();
      multiply(layer.projection, in, x, Then::add);
      normalize(layer.mlp_norm);
      multiply(layer.up, in, wide, Then::gelu);
      multiply(layer.down, wide, x, Then::add);
    }
    normalize(weights.final_norm());
    multiply(weights.output(), in, logits, Then::store);
  }
};

/// A prompt of one token, and `count` new tokens.
struct Generation : timing::Problem {
  gpt2::Config config;
  int count;
  timing::DeviceMemory weight_memory = timing::allocate(config.weights() * sizeof(__half));
  RandomWeights drawn = {config, static_cast<__half*>(weight_memory.get()), 0};
  int* tokens = output<int>(1 + count);
  float* logits = output<float>(count);
  int prompt = 0;
  Reference reference{config, count};

  explicit Generation(int size, const std::string& kind = "") : config(model_for(size)), count(count_for(size, kind)) {}

  static timing::Cost cost(double size, const std::string& kind = "") {
    const auto used = [](gpt2::Config model) { return 1.0 * model.weights() - model.context * model.width; };
    const double weights = used(model_for(size)), count = count_for(size, kind);
    // The caches and the shared memory of a large card could keep a third of the weights from one token to the next.
    const double bytes = count * weights * sizeof(__half) / 2;
    // A smaller model's token counts for its share of the weights, since a prediction is scaled by the work.
    return {/*memory=*/6 * weights, bytes, /*flops=*/0, /*work=*/count * weights / used(gpt2_small)};
  }

  timing::Call call_of(const timing::Library& library) override {
    reserve_workspace(library.function<size_t(gpt2::Config)>("fast_generate_workspace")(config));
    auto* generate =
        library.function<void(gpt2::Config, const __half*, int*, int, int, float*, void*)>("fast_generate");
    return [=] { generate(config, drawn.all, tokens, 1, count, logits, workspace()); };
  }

  void renew_arguments() override {
    drawn.seed = timing::fresh_seed();
    auto* eights = static_cast<uint4*>(weight_memory.get());
    timing::each_index(config.weights() / 8, [=, drawn = drawn] __device__(size_t i) { eights[i] = drawn(i); });
    prompt = timing::fresh_seed() % config.vocabulary;
    timing::require(cudaMemcpy(tokens, &prompt, sizeof(prompt), cudaMemcpyHostToDevice));
  }

  // The reference reads the text that the answer wrote. So if two logits are nearly equal, either token is right, and
  // the choice does not make the later tokens wrong.
  std::string check(timing::Side /*side*/) override {
    const auto changed = [drawn = drawn] __device__(size_t i) {
      const uint4 now = reinterpret_cast<const uint4*>(drawn.all)[i], before = drawn(i);
      return now.x != before.x || now.y != before.y || now.z != before.z || now.w != before.w;
    };
    if (timing::total(config.weights() / 8, changed) > 0 || timing::download(tokens) != prompt)
      return "it changed its input";

    const int* chosen = tokens + 1;
    const auto unknown = [=, size = config.vocabulary] __device__(size_t p) {
      return chosen[p] < 0 || chosen[p] >= size;
    };
    if (const auto wrong = timing::total(count, unknown))
      return timing::complaint(wrong, count, "tokens are not in the vocabulary");

    reference.run({config, drawn.all}, tokens);
    const auto inexact = [=, expected = reference.logits, logits = logits, n = count] __device__(int p) {
      return !(fabsf(logits[p] - expected[chosen[p] * n + p]) <= tolerance);
    };
    if (const auto wrong = timing::total(count, inexact)) return timing::complaint(wrong, count, "logits are wrong");

    const auto better = [=, expected = reference.logits, n = count] __device__(int cell) {
      return expected[cell] > expected[chosen[cell % n] * n + cell % n] + 2 * tolerance;
    };
    return timing::total(config.vocabulary * count, better) == 0 ? ""
                                                                 : "it chose a token whose logit is not the highest";
  }
};

int main(int argc, char** argv) { return timing::run_challenge<Generation>(argc, argv); }
