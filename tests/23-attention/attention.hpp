#pragma once

/// \file
/// Inputs for attention, its reference, and the usual mistakes that explain a wrong result.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "grader/harness/challenge.hpp"

namespace cudalab::attention_tests {

constexpr int head_size = 64;

/// Rounding in float leaves about 1e-6, or 1e-4 with scores near 300. Halves add 5e-4 for the weights, and as much for
/// the result. All values are between -1 and 1.
constexpr double float_error = 1e-3, half_error = 3e-3;

enum class Scores { ordinary, large, small, rising, falling };

/// Each matrix has n rows of d. The queries that are computed are those from `first_query` up to `end_query`.
struct Inputs {
  int heads, n, d = head_size;
  Scores kind = Scores::ordinary;
  std::vector<float> q{}, k{}, v{};
  int first_query = 0, end_query = n;

  int at(int head, int token) const { return (head * n + token) * d; }
  Shape shape() const { return {heads * n, d}; }

  double dot(int head, int query, int key) const {
    return std::inner_product(&q[at(head, query)], &q[at(head, query)] + d, &k[at(head, key)], 0.0);
  }
};

/// Ordinary scores have a standard deviation of 1.3. Column 0 of q and k adds up to 288 to them, or subtracts it.
inline Inputs inputs(int heads, int n, Scores kind = Scores::ordinary, int d = head_size) {
  const int size = heads * n * d;
  Inputs in{heads, n, d, kind, random_floats(size, -2, 2), random_floats(size, -2, 2), random_floats(size)};
  for (int row = 0; row < heads * n && kind != Scores::ordinary; ++row) {
    const float ramp = 96.0F * static_cast<float>(row % n) / static_cast<float>(n) - 48;
    in.q[row * d] = kind == Scores::large || kind == Scores::rising ? 48 : -48;
    in.k[row * d] = kind == Scores::large || kind == Scores::small ? 48 : ramp;
  }
  return in;
}

inline Setup setup_for(Scores kind) {
  constexpr const char* about[] = {"", "scores near 290", "scores near -290", "scores that rise from key to key",
                                   "scores that fall from key to key"};
  return {.about = about[static_cast<int>(kind)]};
}

constexpr Scores extreme_scores[] = {Scores::large, Scores::small, Scores::rising, Scores::falling};

/// A way to compute attention. The default is the right one.
struct Method {
  bool scales = true;
  int later_keys = 0;  ///< How many keys after its own a query sees.
  bool divides = true;
  int tile = 0;  ///< If not 0, the sums are not rescaled when a tile of this many keys raises the maximum.
  bool backwards = false;
  bool rescales_total = false;
  int warps = 0;  ///< If not 0, so many warps take the keys in turn, and their results are added with no factors.
};

inline std::vector<double> one_row(const Inputs& in, int head, int query, const Method& method = {}) {
  const int keys = std::min(query + 1 + method.later_keys, in.n);
  std::vector<double> scores(keys), sums(in.d);
  for (int key = 0; key < keys; ++key) scores[key] = in.dot(head, query, key) / (method.scales ? std::sqrt(in.d) : 1);

  // The maximum that is subtracted from each score.
  std::vector<double> tops(keys);
  const auto is_known_at = [&](int other, int key) {
    if (method.warps > 0) return other % method.warps == key % method.warps;
    return method.backwards ? other / method.tile >= key / method.tile : other / method.tile <= key / method.tile;
  };
  const double top = keys > 0 ? std::ranges::max(scores) : 0;
  for (int key = 0; key < keys; ++key) {
    tops[key] = method.tile + method.warps == 0 ? top : scores[key];
    for (int other = 0; other < keys && tops[key] < top; ++other) {
      if (scores[other] > tops[key] && is_known_at(other, key)) tops[key] = scores[other];
    }
  }

  double total = 0;
  for (int key = 0; key < keys; ++key) {
    const double weight = std::exp(scores[key] - tops[key]);
    total += method.rescales_total ? std::exp(scores[key] - top) : weight;
    for (int i = 0; i < in.d; ++i) sums[i] += weight * in.v[in.at(head, key) + i];
  }
  for (double& sum : sums) sum /= method.divides ? total : 1;
  return sums;
}

inline std::vector<double> attention(const Inputs& in, const Method& method = {}) {
  std::vector<double> out;
  for (int head = 0; head < in.heads; ++head) {
    for (int query = in.first_query; query < in.end_query; ++query) {
      const std::vector<double> row = one_row(in, head, query, method);
      out.insert(out.end(), row.begin(), row.end());
    }
  }
  return out;
}

struct Mistake {
  const char* kind;
  Method method;
  const char* explanation;
};

constexpr const char* no_scale = "The dot products were not divided by sqrt(d). Do that before the softmax.";
constexpr const char* no_mask =
    "Each query also used the keys that come after it. Give a key the score -INFINITY if key > query.";
constexpr const char* own_key_masked =
    "Each query ignored its own key, so query 0 had no key at all. A query sees a key if key <= query.";
constexpr const char* next_key_seen =
    "Each query also used the key of the next token. A query sees a key only if key <= query.";

inline std::vector<Mistake> softmax_mistakes() {
  std::vector<Mistake> all = {
      {"no-scale", {.scales = false}, no_scale},
      {"not-normalized", {.divides = false}, "The sums were not divided by the total of the weights at the end."}};
  for (const int tile : {1, 8, 16, 32, 64, 128}) {
    for (const bool backwards : {false, true}) {
      all.push_back({"no-rescaling",
                     {.tile = tile, .backwards = backwards},
                     "When the maximum grew, the earlier keys kept the weights that they had under the old maximum. "
                     "Multiply the total and all 64 sums by expf(old maximum - new maximum)."});
      all.push_back({"no-rescaling",
                     {.tile = tile, .backwards = backwards, .rescales_total = true},
                     "When the maximum grew, the total was rescaled, but the sums of the values were not. Multiply all "
                     "64 sums by the same factor, expf(old maximum - new maximum)."});
    }
  }
  return all;
}

inline std::vector<Mistake> causal_mistakes() {
  std::vector<Mistake> all = softmax_mistakes();
  all.push_back({"no-mask", {.later_keys = 1 << 20}, no_mask});
  all.push_back({"mask-off-by-one", {.later_keys = -1}, own_key_masked});
  all.push_back({"mask-off-by-one", {.later_keys = 1}, next_key_seen});
  return all;
}

/// Whether the mistake gives nearly all of the wrong rows. At the end of a tile or of the matrix it may act otherwise.
inline bool explains(const std::vector<double>& mistaken, const std::vector<float>& got,
                     const std::vector<double>& expected, double error) {
  const auto same_row = [&](const std::vector<double>& values, std::size_t first) {
    return std::ranges::equal(
        std::span(got).subspan(first, head_size), std::span(values).subspan(first, head_size),
        [&](double a, double b) { return std::abs(a - b) <= error * std::max(1.0, std::abs(b)); });
  };
  int wrong = 0, explained = 0;
  for (std::size_t first = 0; first < got.size(); first += head_size) {
    if (same_row(expected, first)) continue;
    ++wrong;
    explained += same_row(mistaken, first) ? 1 : 0;
  }
  return 10 * explained >= 9 * wrong;
}

/// Returns if no known mistake gives these results.
inline void fail_with_known_cause(const std::vector<float>& got, const std::vector<double>& expected, const Inputs& in,
                                  const std::vector<Mistake>& mistakes, double error) {
  const auto is_close = [&](double a, double b) { return std::abs(a - b) <= error; };
  const int first = static_cast<int>(std::ranges::mismatch(got, expected, is_close).in1 - got.begin());
  const int row = first / head_size, queries = in.end_query - in.first_query;
  const std::string message =
      fmt::format("`device_out` is first wrong at {}head {}: column {} is {:.4f}, but should be {:.4f}",
                  queries > 1 ? fmt::format("query {} of ", row % queries) : "", row / queries, first % head_size,
                  std::isnan(got[first]) ? NAN : got[first], expected[first]);

  // Ordinary scores have passed by now, so the size of the scores is the cause.
  expect(in.kind == Scores::ordinary || std::isfinite(got[first]), "overflow", message,
         error == half_error
             ? "A weight or a factor for rescaling overflowed, or all weights became 0. A half cannot hold the "
               "exponential of a number above 11. Start each row's maximum at -INFINITY, raise it when the row's "
               "scores rise, and never let it fall."
             : "The exponential of a score above 88 is infinite in float, and that of a score below -104 is 0. "
               "Subtract the largest score so far from each score, and start that maximum at -INFINITY.");
  if (in.heads * in.n > 512) return;  // trying every mistake would take too long
  for (const Mistake& mistake : mistakes) {
    expect(!explains(attention(in, mistake.method), got, expected, error), mistake.kind, message, mistake.explanation);
  }
}

inline void expect_attention(const Numbers& out, const Inputs& in, const std::vector<Mistake>& mistakes, double error) {
  const std::vector<double> expected = attention(in);
  if (matches(out, expected, {.absolute = error})) return;
  std::vector<float> got(out.size());
  for (std::size_t i = 0; i < got.size(); ++i) got[i] = static_cast<float>(out[i]);
  fail_with_known_cause(got, expected, in, mistakes, error);
  expect_near(out, expected, {.absolute = error});
}

/// All rows of a long text would take the CPU minutes, so this checks about 100 of them, with the first and the last.
inline void expect_some_rows(const std::vector<float>& out, const Inputs& in, double error) {
  const int rows = in.heads * in.n;
  for (int next = 0; next < rows + rows / 97; next += rows / 97) {
    const int row = std::min(next, rows - 1);
    const std::vector<float> got(&out[row * in.d], &out[row * in.d] + in.d);
    expect_near(named(fmt::format("row {} of device_out", row), got), one_row(in, row / in.n, row % in.n),
                {.absolute = error});
  }
}

}  // namespace cudalab::attention_tests
