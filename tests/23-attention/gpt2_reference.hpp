#pragma once

/// \file
/// GPT-2 in double, for the autograders of gpt2 and fast-generation. It can also make one of the usual mistakes, so
/// that an answer with the same values can be told which.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "timing/model.hpp"

namespace reference {

using gpt2::head_size;
using Vector = std::vector<double>;

enum class Flaw {
  none,
  no_position_embedding,
  position_zero_embedded,
  no_scale,
  scale_by_width,
  own_position_left_out,
  old_row_used,
  only_own_position,
  one_head,
  one_cache_for_all_layers,
  no_attention_residual,
  no_mlp_residual,
  no_residuals,
  x_normalized_in_place,
  same_norm_twice,
  no_gelu,
  no_final_norm,
  first_layer_each_time,
};

/// On plain pointers, because autograders are not optimised, and iterators would make the large tests slow.
template <class T>
double dot(const double* a, const T* b, int n) {
  double sum = 0;
  for (const double* end = a + n; a != end; ++a, ++b) sum += *a * *b;
  return sum;
}

inline Vector normalized(gpt2::Norm<float> norm, Vector x, double divisor) {
  const double mean = std::reduce(x.begin(), x.end()) / x.size();
  for (double& element : x) element -= mean;
  const double deviation =
      std::sqrt(dot(x.data(), x.data(), static_cast<int>(x.size())) / divisor + gpt2::norm_epsilon);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = x[i] / deviation * norm.gain[i] + norm.bias[i];
  return x;
}

inline Vector normalized(gpt2::Norm<float> norm, const Vector& x) { return normalized(norm, x, x.size()); }

inline Vector product(gpt2::Linear<float> linear, const Vector& x) {
  Vector y(linear.rows);
  for (std::size_t row = 0; row < y.size(); ++row) {
    const double bias = linear.bias == nullptr ? 0 : linear.bias[row];
    y[row] = bias + dot(x.data(), linear.matrix + row * linear.columns, linear.columns);
  }
  return y;
}

inline Vector gelu(Vector values) {
  for (double& x : values) x *= (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
  return values;
}

inline Vector sum(Vector a, const Vector& b) {
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

/// Also stores the new key and value in row `position`.
inline Vector attention(const Vector& qkv, double* keys, double* values, int position, Flaw flaw = Flaw::none) {
  const int width = static_cast<int>(qkv.size() / 3), size = flaw == Flaw::one_head ? width : head_size;
  if (flaw != Flaw::old_row_used) {
    std::copy_n(qkv.data() + width, width, keys + position * width);
    std::copy_n(qkv.data() + 2 * width, width, values + position * width);
  }
  const double divisor = flaw == Flaw::no_scale ? 1 : std::sqrt(flaw == Flaw::scale_by_width ? width : head_size);
  const int begin = flaw == Flaw::only_own_position ? position : 0;
  const int end = flaw == Flaw::own_position_left_out ? position : position + 1;
  Vector y(width);
  for (int first = 0; first < width && begin < end; first += size) {
    Vector shares;
    for (int p = begin; p < end; ++p) {
      shares.push_back(dot(&qkv[first], keys + p * width + first, size) / divisor);
    }
    const double top = std::ranges::max(shares);
    for (double& share : shares) share = std::exp(share - top);
    const double total = std::reduce(shares.begin(), shares.end());
    for (int p = begin; p < end; ++p) {
      const double share = shares[p - begin] / total, *value = values + p * width + first;
      double* sums = &y[first];
      for (int i = 0; i < size; ++i) sums[i] += share * value[i];
    }
  }
  return y;
}

/// A model and its KV cache.
struct Model {
  gpt2::Config config;
  std::span<const float> all_weights;
  Flaw flaw = Flaw::none;
  Vector cache = Vector(std::size_t{2} * config.layers * config.context * config.width);

  /// The vector x after the last layer.
  Vector run_layers(int token, int position) {
    const gpt2::Weights<float> weights(config, all_weights.data());
    const auto row = [&](const float* matrix, int index) {
      return Vector(matrix + index * config.width, matrix + (index + 1) * config.width);
    };
    Vector x = row(weights.token_embedding(), token);
    if (flaw != Flaw::no_position_embedding) {
      x = sum(x, row(weights.position_embedding(), flaw == Flaw::position_zero_embedded ? 0 : position));
    }
    const auto add_to_x = [&](const Vector& in, const Vector& change, Flaw omission) {
      if (flaw == Flaw::x_normalized_in_place) x = in;
      x = flaw == omission || flaw == Flaw::no_residuals ? change : sum(x, change);
    };
    for (int index = 0; index < config.layers; ++index) {
      const gpt2::Layer<float> layer = weights.layer(flaw == Flaw::first_layer_each_time ? 0 : index);
      double* keys = &cache[flaw == Flaw::one_cache_for_all_layers ? 0 : index * 2 * config.context * config.width];
      Vector in = normalized(layer.attention_norm, x);
      const Vector attended =
          attention(product(layer.qkv, in), keys, keys + config.context * config.width, position, flaw);
      add_to_x(in, product(layer.projection, attended), Flaw::no_attention_residual);

      in = normalized(flaw == Flaw::same_norm_twice ? layer.attention_norm : layer.mlp_norm, x);
      const Vector hidden = product(layer.up, in);
      add_to_x(in, product(layer.down, flaw == Flaw::no_gelu ? hidden : gelu(hidden)), Flaw::no_mlp_residual);
    }
    return x;
  }

  Vector logits(int token, int position) {
    const gpt2::Weights<float> weights(config, all_weights.data());
    const Vector x = run_layers(token, position);
    return product(weights.output(), flaw == Flaw::no_final_norm ? x : normalized(weights.final_norm(), x));
  }

  /// The logits from which each token after the prompt had to be chosen. They follow the text that the answer wrote, so
  /// a choice between two nearly equal logits does not make the later tokens wrong.
  std::vector<Vector> logits_along(const std::vector<int>& text, int prompt_length, int first_position = 0) {
    std::vector<Vector> all;
    for (int i = 0; i + 1 < std::ssize(text); ++i) {
      if (i + 1 < prompt_length) {
        run_layers(text[i], first_position + i);
      } else {
        all.push_back(logits(text[i], first_position + i));
      }
    }
    return all;
  }
};

}  // namespace reference
