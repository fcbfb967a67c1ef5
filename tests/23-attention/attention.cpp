// The autograder of three-kernels, flash-attention and kv-cache.

#include "attention.hpp"

namespace cudalab::attention_tests {
namespace {

// three-kernels. Each function gets right inputs, so that a mistake shows in the function that has it.

std::vector<float> scores_of(const Inputs& in, const Method& method = {}) {
  std::vector<float> scores;
  for (int row = 0; row < in.heads * in.n; ++row) {
    for (int key = 0, query = row % in.n; key < in.n; ++key) {
      const bool seen = key <= query + method.later_keys;
      scores.push_back(seen ? in.dot(row / in.n, query, key) / (method.scales ? std::sqrt(in.d) : 1) : -INFINITY);
    }
  }
  return scores;
}

std::vector<float> weights_of(const Inputs& in) {
  std::vector<float> weights = scores_of(in);
  for (std::size_t first = 0; first < weights.size(); first += in.n) {
    const std::span row = std::span(weights).subspan(first, in.n);
    const double top = std::ranges::max(row);
    double total = 0;
    for (const float score : row) total += std::exp(score - top);
    for (float& score : row) score = static_cast<float>(std::exp(score - top) / total);
  }
  return weights;
}

/// The scores if element i of the key in place x of a tile of 16 x 16 is taken from row i of the tile. Its column is
/// then i if each thread loaded from its own key, and x if the tile was loaded correctly.
std::vector<float> scores_of_mixed_keys(const Inputs& in, bool loads_own_key) {
  std::vector<float> scores;
  for (int row = 0; row < in.heads * in.n; ++row) {
    for (int key = 0; key < in.n; ++key) {
      double dot = 0;
      for (int i = 0; i < in.d; ++i) {
        const int other = key / 16 * 16 + i % 16, column = loads_own_key ? i : i / 16 * 16 + key % 16;
        if (other < in.n && column < in.d) dot += in.q[row * in.d + i] * in.k[in.at(row / in.n, other) + column];
      }
      scores.push_back(key <= row % in.n ? dot / std::sqrt(in.d) : -INFINITY);
    }
  }
  return scores;
}

Run computes_scores(const Inputs& in) {
  const auto q = input(Memory::device, in.q, in.shape()), k = input(Memory::device, in.k, in.shape());
  const auto scores = output<float>(Memory::device, {in.heads * in.n, in.n});
  Run run = call("compute_scores", q, k, scores, in.heads, in.n, in.d);

  const std::vector<float> expected = scores_of(in);
  if (!matches(scores, expected, {.absolute = float_error})) {
    std::vector<float> zeros = expected;
    std::ranges::replace(zeros, -INFINITY, 0.0F);
    expect_near(scores, expected, {.absolute = float_error},
                {{"no-scale", scores_of(in, {.scales = false}), no_scale},
                 {"no-mask", scores_of(in, {.later_keys = in.n}), no_mask},
                 {"mask-off-by-one", scores_of(in, {.later_keys = -1}), own_key_masked},
                 {"mask-off-by-one", scores_of(in, {.later_keys = 1}), next_key_seen},
                 {"no-mask", zeros, "A score of 0 does not hide a key, because exp(0) is 1. Store -INFINITY."},
                 {"wrong-key", scores_of_mixed_keys(in, true),
                  "Each thread loaded from the key whose score it computes. Thread (x, y) must load column start + x "
                  "of the block's key number y."},
                 {"wrong-key", scores_of_mixed_keys(in, false),
                  "This is q times k, and not q times the transpose of k. A key is a row of the tile, so read "
                  "k_tile[x][i], and not k_tile[i][x]."}});
  }
  expect_computed_on_device(run);
  return run;
}

Run computes_weights(const Inputs& in) {
  const auto scores = in_out(Memory::device, scores_of(in), {in.heads * in.n, in.n});
  Run run = call(setup_for(in.kind), "softmax_rows", scores, in.heads, in.n);
  const auto is_finite = [](float weight) { return std::isfinite(weight); };
  expect(in.kind == Scores::ordinary || std::ranges::all_of(scores.values(), is_finite), "overflow",
         "some weights are infinite or NaN",
         "The exponential of a score above 88 is infinite in float, and that of a score below -104 is 0. Subtract the "
         "largest score of the row from each score, and start that maximum at -INFINITY.");
  expect_near(scores, weights_of(in), {.absolute = 1e-7, .relative = float_error});
  expect_computed_on_device(run, {.bytes_read = scores.size() * sizeof(float) / 2});  // the masked half is known
  return run;
}

Run mixes_values(const Inputs& in) {
  const auto weights = input(Memory::device, weights_of(in), {in.heads * in.n, in.n});
  const auto v = input(Memory::device, in.v, in.shape());
  const auto out = output<float>(Memory::device, in.shape());
  Run run = call("mix_values", weights, v, out, in.heads, in.n, in.d);
  expect_near(out, attention(in), {.absolute = float_error});
  expect_computed_on_device(run, {.bytes_read = v.size() * sizeof(float)});
  return run;
}

void three_steps(int heads, int n, int d) {
  const Inputs in = inputs(heads, n, Scores::ordinary, d);
  computes_scores(in);
  computes_weights(in);
  mixes_values(in);
}

ORDINARY(ThreeKernels, OneSmallHead) { three_steps(1, 3, 4); }
ORDINARY(ThreeKernels, SeveralHeads) { three_steps(3, 48, 32); }

EDGE(ThreeKernels, AnySizes) {
  three_steps(1, 1, 1);
  three_steps(2, 17, 33);
  three_steps(3, 70, 5);
  three_steps(1, 5, 128);
}

EDGE(ThreeKernels, LargeAndSmallScores) {
  for (const Scores kind : {Scores::large, Scores::small, Scores::rising}) computes_weights(inputs(1, 40, kind));
}

EDGE(ThreeKernels, NothingToDo) {
  three_steps(0, 3, 4);
  three_steps(2, 0, 4);
}

constexpr const char* all_heads_at_once = "Handle all the heads in one launch.";

TECHNIQUE(ThreeKernels, ParallelAndCoalesced) {
  constexpr int heads = 4, n = 64, d = 64, scores = heads * n * n, outputs = heads * n * d;
  const Inputs in = inputs(heads, n);

  const Run first = computes_scores(in);
  expect_storing_threads(first, scores, fmt::format("Use one thread for each score. {}", all_heads_at_once));
  constexpr int tiled_sectors = 2 * scores * d / 16 / 8;
  expect_at_most(first, &Counts::global_load_sectors, 2 * tiled_sectors,
                 "Load tiles of 16 x 16 of q and of k into shared memory, both along their rows. The keys of "
                 "neighbouring threads are d floats apart, so a thread must not load its own key from global memory. "
                 "The budget is twice what such tiles need.");

  const Run second = computes_weights(in);
  expect_storing_threads(second, heads * n * 16,  // with float4, only 16 lanes have a part of such a row
                         fmt::format("Use a warp for each row, and not a single thread. {}", all_heads_at_once));
  expect_at_most(second, &Counts::global_load_sectors, 5 * scores / 8,
                 "Let neighbouring lanes load neighbouring scores, and combine the lanes' results with shuffles. The "
                 "budget is five coalesced passes over the scores.");

  const Run third = mixes_values(in);
  expect_storing_threads(third, outputs, fmt::format("Use one thread for each element. {}", all_heads_at_once));
  expect_at_most(third, &Counts::global_load_sectors, 6 * outputs / 32 * n,
                 "Compute the column from threadIdx.x, so that the threads of a warp load consecutive floats of v. A "
                 "warp then loads at most 5 sectors for each key, and the budget is 6.");
}

LARGE(ThreeKernels, TheLimits) {
  three_steps(1, 4096, 8);
  three_steps(4096, 33, 3);
}

// flash-attention

Run flashes(const Inputs& in) {
  const auto q = input(Memory::device, in.q, in.shape()), k = input(Memory::device, in.k, in.shape());
  const auto v = input(Memory::device, in.v, in.shape());
  const auto out = output<float>(Memory::device, in.shape());
  Run run = call(setup_for(in.kind), "flash_attention", q, k, v, out, in.heads, in.n);
  if (in.heads * in.n > 4096) {
    expect_some_rows(out.values(), in, float_error);
  } else {
    expect_attention(out, in, causal_mistakes(), float_error);
  }
  expect_computed_on_device(run, {.bytes_read = v.size() * sizeof(float)});  // one token needs no q and no k
  return run;
}

ORDINARY(FlashAttention, OneBlock) { flashes(inputs(1, 64)); }
ORDINARY(FlashAttention, SeveralBlocksAndHeads) { flashes(inputs(2, 192)); }

EDGE(FlashAttention, AnyLength) {
  for (const int n : {1, 3, 17, 65, 127}) flashes(inputs(2, n));
}

EDGE(FlashAttention, LargeAndSmallScores) {
  for (const Scores kind : extreme_scores) flashes(inputs(1, 70, kind));
}

EDGE(FlashAttention, NothingToDo) {
  flashes(inputs(0, 3));
  flashes(inputs(2, 0));
}

TECHNIQUE(FlashAttention, NoScoresInGlobalMemory) {
  constexpr int heads = 3, n = 128;
  const Run run = flashes(inputs(heads, n));
  expect_at_most(run, &Counts::global_store_bytes, sizeof(float) * heads * n * head_size * 5 / 4,
                 "Keep the scores, the maximum, the total and the 64 sums in registers, and store only the finished "
                 "row of out. The budget is 1.25 times the size of out.");
  expect_storing_threads(run, heads * n, fmt::format("Use a thread or more for each query. {}", all_heads_at_once));
}

TECHNIQUE(FlashAttention, FewLoads) {
  constexpr int n = 384, blocks = n / 64, row_bytes = head_size * sizeof(float);
  constexpr int rows = n + 2 * 64 * blocks * (blocks + 1) / 2, rows_unmasked = n + 2 * n * blocks;
  const Run run = flashes(inputs(1, n));
  const bool has_tiles = run.report().count(&Counts::global_load_bytes) <= rows_unmasked * row_bytes * 5 / 4;
  expect_at_most(run, &Counts::global_load_bytes, rows * row_bytes * 5 / 4,
                 fmt::format("{} The budget is 1.25 times what that needs.",
                             has_tiles ? "A block must serve 64 queries, and its loop must stop at the last of them. "
                                         "The later keys are masked for the whole block, so it need not load them."
                                       : "Load each query once into registers. Load each tile of keys and values once "
                                         "into shared memory, for all 64 queries of the block."));
}

LARGE(FlashAttention, TheLimits) {
  flashes(inputs(1, 100'000));
  flashes(inputs(4096, 20));
}

// kv-cache

/// In a decoding step, the rows after the query's are the unused part of the cache.
std::vector<Mistake> decoding_mistakes() {
  std::vector<Mistake> all = softmax_mistakes();
  all.push_back({"stale-cache",
                 {.later_keys = -1},
                 "The new token did not use its own key and value. Use the rows 0 to position, which are position + 1 "
                 "rows."});
  for (const int later_keys : {1, 1 << 20}) {
    all.push_back({"stale-cache",
                   {.later_keys = later_keys},
                   "The result includes garbage from after row `position` of the cache. Use only the rows 0 to "
                   "position."});
  }
  for (const int warps : {4, 8, 16, 32}) {
    all.push_back({"no-rescaling",
                   {.warps = warps},
                   "The results of the warps were added as they are, but each warp has subtracted a different maximum. "
                   "Multiply the total and the sums of each warp by expf(its maximum - the largest maximum)."});
  }
  return all;
}

/// The rows of a text of `capacity` tokens. The caches start with its first rows, and with garbage after them.
Run decodes(Inputs in, int position) {
  const auto rows_at_position = [&](const std::vector<float>& values) {
    std::vector<float> rows;
    for (int head = 0; head < in.heads; ++head) {
      rows.insert(rows.end(), &values[in.at(head, position)], &values[in.at(head, position)] + head_size);
    }
    return input(Memory::device, rows, {in.heads, head_size});
  };
  const auto before_the_step = [&](std::vector<float> values) {
    for (int head = 0; head < in.heads; ++head)
      std::ranges::copy(random_floats(head_size), &values[in.at(head, position)]);
    return values;
  };
  // The new key is like the query, so that the new token's weight is never too small to matter.
  for (int head = 0; head < in.heads; ++head) {
    for (int i = in.at(head, position) + 1; i < in.at(head, position + 1); ++i) in.k[i] = in.q[i] / 4;
  }
  Inputs stale = in;
  stale.k = before_the_step(in.k);
  stale.v = before_the_step(in.v);
  const auto k_cache = in_out(Memory::device, stale.k, in.shape()),
             v_cache = in_out(Memory::device, stale.v, in.shape());
  const auto out = output<float>(Memory::device, {in.heads, head_size});
  Run run = call(setup_for(in.kind), "decode_step", rows_at_position(in.q), rows_at_position(in.k),
                 rows_at_position(in.v), k_cache, v_cache, out, in.heads, in.n, position);

  const char* how = "Store the new key and the new value of each head at (head * capacity + position) * 64.";
  for (const auto& [name, cache, before, after] :
       {std::tie("device_k_cache", k_cache, stale.k, in.k), std::tie("device_v_cache", v_cache, stale.v, in.v)}) {
    expect(!matches(cache, before), "stale-cache", fmt::format("`{}` is unchanged", name),
           fmt::format("The next step will need this token too. {}", how));
    const int row = static_cast<int>(std::ranges::mismatch(cache.values(), after).in2 - after.begin()) / head_size;
    expect(row == in.heads * in.n, "wrong-cache-row",
           fmt::format("row {} of head {} of `{}` {}", row % in.n, row / in.n, name,
                       row % in.n == position ? "does not hold the new token's row" : "must not change, but it did"),
           how);
  }

  in.first_query = stale.first_query = position;
  in.end_query = stale.end_query = position + 1;
  expect(!matches(out, attention(stale), {.absolute = float_error}) ||
             matches(out, attention(in), {.absolute = float_error}),
         "stale-cache", "`device_out` was computed from the old contents of row `position`",
         "Store the new key and value first, and call __syncthreads() before any thread reads the cache.");
  expect_attention(out, in, decoding_mistakes(), float_error);
  const std::uint64_t token_bytes = out.size() * sizeof(float);
  expect_computed_on_device(run, {.bytes_read = (position + 1) * token_bytes, .bytes_written = 3 * token_bytes});
  return run;
}

ORDINARY(KvCache, OneHead) { decodes(inputs(1, 64), 47); }
ORDINARY(KvCache, SeveralHeads) { decodes(inputs(3, 160), 127); }

EDGE(KvCache, AnyPosition) {
  for (const int position : {0, 1, 16, 32, 69}) decodes(inputs(2, 70), position);
  decodes(inputs(1, 1), 0);
}

EDGE(KvCache, LargeAndSmallScores) {
  for (const Scores kind : extreme_scores) decodes(inputs(1, 80, kind), 70);
}

EDGE(KvCache, TheLargestCache) { decodes(inputs(1, 10'000), 9'999); }

TECHNIQUE(KvCache, EachRowOnceAndManyWarps) {
  constexpr int heads = 8, rows = 512;
  const Run run = decodes(inputs(heads, 2 * rows), rows - 1);
  expect_at_most(
      run, &Counts::global_load_sectors, heads * rows * 2 * head_size / 8 * 7 / 4,
      "Load only the rows 0 to position, each of them once, and let the lanes of a warp load neighbouring "
      "floats of one row. Lane l can load columns l and l + 32. Separate loads of columns 2 * l and 2 * l + 1 touch "
      "every sector twice. Keep the query in registers or in shared memory. The budget is 1.75 times the "
      "size of these rows.");
  expect_predicted_time(run, 120,
                        "A warp that goes through many rows waits for memory at each of them. Handle all the heads in "
                        "one launch, and divide the rows of a head among 8 or more warps.");
}

LARGE(KvCache, TheMostHeads) { decodes(inputs(4096, 9), 7); }

}  // namespace
}  // namespace cudalab::attention_tests
