#pragma once

/// \file
/// Small models, and the checks and messages that the autograders of gpt2 and fast-generation share.

#include <deque>

#include "gpt2_reference.hpp"
#include "grader/harness/challenge.hpp"

namespace cudalab::gpt2_tests {

using gpt2::Config;
using reference::Flaw;
using reference::Model;
using reference::Vector;

constexpr Config tiny = {.layers = 2, .width = 128, .vocabulary = 101, .context = 12};
constexpr Config narrow = {.layers = 2, .width = 64, .vocabulary = 301, .context = 16};

/// Weights that keep every vector at about the same scale, so that each step shows in the logits. These have a
/// standard deviation of about 1.
inline std::vector<float> random_weights(Config config) {
  std::vector<float> all = random_floats(config.weights());
  for (float& weight : all) weight *= std::sqrt(3.0f / config.width);
  const gpt2::Weights<float> weights(config, all.data());
  const auto part = [&](const float* first, int size) { return std::span(all).subspan(first - all.data(), size); };
  const auto draw_gain = [&](gpt2::Norm<float> norm) {
    std::ranges::copy(random_floats(config.width, 0.5f, 1.5f), part(norm.gain, config.width).begin());
  };
  for (int index = 0; index < config.layers; ++index) {
    const gpt2::Layer<float> layer = weights.layer(index);
    draw_gain(layer.attention_norm);
    draw_gain(layer.mlp_norm);
    for (float& weight : part(layer.down.matrix, 4 * config.width * config.width)) weight /= 2;
  }
  draw_gain(weights.final_norm());
  return all;
}

inline std::string describe(Config config) {
  return fmt::format("with config = {{{}, {}, {}, {}}}", config.layers, config.width, config.vocabulary,
                     config.context);
}

struct Mistake {
  Flaw flaw;
  const char* kind;
  const char* explanation;
};

constexpr Mistake attention_mistakes[] = {
    {Flaw::no_scale, "no-scale", "The scores were not scaled. Divide each by sqrt(head_size), which is 8."},
    {Flaw::scale_by_width, "wrong-scale", "The scores were divided by sqrt(width). Divide them by sqrt(head_size)."},
    {Flaw::own_position_left_out, "own-position-left-out",
     "The token does not attend to itself. Use the positions from 0 up to and including `position`."},
    {Flaw::old_row_used, "stale-cache",
     "The cache is stale: attention used the old contents of row `position`. Store the new key and value there first."},
    {Flaw::only_own_position, "cache-not-used",
     "The token attends only to itself. It must also use the keys and values of all earlier positions."},
    {Flaw::one_head, "one-head", "All heads used the same scores. Each head has its own, from its own 64 elements."},
};

constexpr Mistake model_mistakes[] = {
    {Flaw::no_position_embedding, "no-position", "The position embedding was not added to the token embedding."},
    {Flaw::position_zero_embedded, "wrong-position",
     "Every token got row 0 of the position embedding. Use the row of the token's own position."},
    {Flaw::one_cache_for_all_layers, "shared-cache",
     "Every layer used the keys and values of layer 0. Each layer has its own part of the cache."},
    {Flaw::no_attention_residual, "missing-residual",
     "The residual connection around attention is missing. The result of `projection` must be added to x."},
    {Flaw::no_mlp_residual, "missing-residual",
     "The residual connection around the MLP is missing. The result of `down` must be added to x."},
    {Flaw::no_residuals, "missing-residual",
     "Both residual connections are missing. The results of `projection` and `down` must be added to x."},
    {Flaw::x_normalized_in_place, "normalized-in-place",
     "The layer norms overwrote x. The residual connections need the old x, so write each layer norm's result to "
     "another array."},
    {Flaw::same_norm_twice, "wrong-norm", "The layer norm before the MLP used attention_norm. It must use mlp_norm."},
    {Flaw::no_gelu, "no-gelu", "GELU was not applied to the result of `up`."},
    {Flaw::no_final_norm, "no-final-norm", "The last layer norm is missing. Apply final_norm() to x before output()."},
    {Flaw::first_layer_each_time, "same-layer", "Every layer used the weights of layer 0."},
};

/// Suspects, and the values that they point to.
struct Suspects {
  std::deque<Vector> values;
  std::vector<Suspect> list;

  template <class ValuesWith>
  void add(std::span<const Mistake> mistakes, ValuesWith values_with) {
    for (const Mistake& mistake : mistakes) {
      list.push_back({mistake.kind, values.emplace_back(values_with(mistake.flaw)), mistake.explanation});
    }
  }
};

/// The index of the first new token whose logit is more than `margin` below the highest, or their number.
inline std::size_t first_poor_choice(const std::vector<Vector>& logits, const std::vector<int>& tokens, double margin) {
  std::size_t i = 0;
  while (i < tokens.size() && logits[i][tokens[i]] >= std::ranges::max(logits[i]) - margin) ++i;
  return i;
}

inline void expect_in_vocabulary(const std::vector<int>& tokens, Config config) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    expect(tokens[i] >= 0 && tokens[i] < config.vocabulary, "unknown-token",
           fmt::format("new token {} is {}, but the tokens go from 0 to {}", i, tokens[i], config.vocabulary - 1));
  }
}

inline void expect_best_choices(const std::vector<Vector>& logits, const std::vector<int>& tokens, double margin,
                                const std::string& explanation) {
  const std::size_t i = first_poor_choice(logits, tokens, margin);
  if (i == tokens.size()) return;
  const auto best = std::ranges::max_element(logits[i]);
  fail({.kind = "wrong-token",
        .message = fmt::format("new token {} is {}, whose logit is {:.3f}, but token {} has the logit {:.3f}", i,
                               tokens[i], logits[i][tokens[i]], best - logits[i].begin(), *best),
        .explanation = explanation});
}

}  // namespace cudalab::gpt2_tests
