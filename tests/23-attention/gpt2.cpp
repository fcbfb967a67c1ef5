#include <cuda_fp16.h>

#include <deque>

#include "gpt2_reference.hpp"
#include "grader/harness/challenge.hpp"

namespace cudalab {
namespace {

using gpt2::Config;
using reference::Flaw;
using reference::Model;
using reference::Vector;

constexpr Tolerance of_a_step = {.absolute = 1e-4, .relative = 1e-4};
constexpr Tolerance of_the_model = {.absolute = 2e-3};

Vector widened(const std::vector<float>& values) { return {values.begin(), values.end()}; }
std::vector<float> narrowed(const Vector& values) { return {values.begin(), values.end()}; }
Array<float> given(const std::vector<float>& values) { return input(Memory::device, values); }

/// Weights that keep every vector at about the same scale, so that each step shows in the logits. These have a
/// standard deviation of about 1.
std::vector<float> random_weights(Config config) {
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

std::string describe(Config config) {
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

void expect_own_work(const Run& run, const DeviceWork& least = {}) {
  expect_computed_on_device(run, least);
  expect_own_kernels(run, "In this task, every step of the model is a kernel of your own.");
}

void embeds(int width, int token, int position) {
  constexpr int rows = 5;
  const std::vector<float> tokens = random_floats(rows * width), positions = random_floats(rows * width);
  const auto x = output<float>(Memory::device, width);
  const Run run = call("embed", input(Memory::device, tokens, {rows, width}),
                       input(Memory::device, positions, {rows, width}), token, position, x, width);
  const auto row = [&](const std::vector<float>& matrix, int index) {
    return Vector(matrix.begin() + index * width, matrix.begin() + (index + 1) * width);
  };
  const Vector expected = reference::sum(row(tokens, token), row(positions, position));
  expect_near(x, expected, of_a_step,
              {{"no-position", row(tokens, token), "This is only the token's row. Add the position's row to it."},
               {"wrong-position", reference::sum(row(tokens, token), row(positions, 0)),
                "Row 0 of position_embedding was added. The right row starts at position * width."}});
  expect_own_work(run, {.bytes_read = 2 * width * sizeof(float)});
}

void normalizes(const std::vector<float>& x) {
  const int width = static_cast<int>(x.size());
  const std::vector<float> gain = random_floats(width, 0.5f, 1.5f), bias = random_floats(width);
  const std::vector<float> ones(width, 1), zeros(width, 0);
  const auto y = output<float>(Memory::device, width);
  const Run run = call("layer_norm", given(gain), given(bias), given(x), y, width);
  expect_near(y, reference::normalized({gain.data(), bias.data()}, widened(x)), of_a_step,
              {{"no-gain", reference::normalized({ones.data(), zeros.data()}, widened(x)),
                "The vector is normalized, but norm.gain and norm.bias were not applied."},
               {"sample-variance", reference::normalized({gain.data(), bias.data()}, widened(x), width - 1),
                "The sum of the squares was divided by width - 1. Divide it by width."}});
  expect_own_work(run);
}

enum class Epilogue { store, gelu, add };

Run multiplies(int rows, int columns, Epilogue epilogue, bool has_bias = true) {
  const float most = 3 / std::sqrt(static_cast<float>(columns));
  const std::vector<float> matrix = random_floats(rows * columns, -most, most), bias = random_floats(rows);
  const std::vector<float> x = random_floats(columns), old = random_floats(rows);
  const auto y = epilogue == Epilogue::add ? in_out(Memory::device, old) : output<float>(Memory::device, rows);
  const char* names[] = {"store", "gelu", "add"};
  const Setup setup = {.about = fmt::format("with Epilogue::{}", names[static_cast<int>(epilogue)])};
  Run run = call(setup, "linear", input(Memory::device, matrix, {rows, columns}),
                 has_bias ? Argument(given(bias)) : Argument(nullptr), rows, columns, given(x), y, epilogue);

  const auto result = [&](const float* biases) {
    return reference::product({matrix.data(), biases, rows, columns}, widened(x));
  };
  const auto finished = [&](const Vector& sums) {
    return epilogue == Epilogue::add    ? reference::sum(sums, widened(old))
           : epilogue == Epilogue::gelu ? reference::gelu(sums)
                                        : sums;
  };
  const Vector sums = result(has_bias ? bias.data() : nullptr);
  expect_near(y, finished(sums), of_a_step,
              {{"no-bias", finished(result(nullptr)), "weights.bias was not added."},
               {"no-epilogue", sums, "The result was stored as it is. Apply the epilogue to it."},
               {"bias-after-gelu", reference::sum(finished(result(nullptr)), widened(bias)),
                "The bias was added after GELU. Add it first."}});
  expect_own_work(run);
  return run;
}

/// The rows from `position` on hold what an earlier text left there.
void attends(int width, int position, float largest_query = 3) {
  const int rows = std::min(position + 3, 1024);
  std::vector<float> qkv = random_floats(3 * width);
  for (float& element : std::span(qkv).first(width)) element *= largest_query;
  const std::vector<float> old_keys = random_floats(rows * width), old_values = random_floats(rows * width);
  const auto keys = in_out(Memory::device, old_keys, {rows, width}),
             values = in_out(Memory::device, old_values, {rows, width});
  const auto y = output<float>(Memory::device, width);
  const bool overflows = largest_query > 100;
  const Run run = call({.about = overflows ? "with scores that are too large for expf" : ""}, "attend", given(qkv),
                       keys, values, position, y, width);

  Vector new_keys, new_values;
  const auto result_with = [&](Flaw flaw) {
    new_keys = widened(old_keys);
    new_values = widened(old_values);
    return reference::attention(widened(qkv), new_keys.data(), new_values.data(), position, flaw);
  };
  Suspects suspects;
  suspects.add(attention_mistakes, result_with);
  expect(!overflows || std::ranges::all_of(y.values(), [](float element) { return std::isfinite(element); }),
         "overflow", "y holds NaN or infinity",
         "Subtract the highest score from every score before you call expf, as in lab 21.");
  expect_near(y, result_with(Flaw::none), overflows ? of_the_model : of_a_step, suspects.list);
  const char* stale =
      "The cache did not change, so the next token will find a stale row. Store the new key and value in row "
      "`position`.";
  expect_equal(keys, new_keys, {{"stale-cache", old_keys, stale}});
  expect_equal(values, new_values, {{"stale-cache", old_values, stale}});
  expect_own_work(run,
                  {.bytes_read = (2 * position + 3) * width * sizeof(float), .bytes_written = width * sizeof(float)});
}

Run finds_highest(const std::vector<float>& logits) {
  Run run = call("argmax", given(logits), logits.size());
  const int got = run.returned<int>(), first = static_cast<int>(std::ranges::max_element(logits) - logits.begin());
  expect(got <= first || got >= std::ssize(logits) || logits[got] != logits[first], "later-of-equals",
         fmt::format("returned {}, but logits[{}] is just as high", got, first), "Return the first of equal logits.");
  expect_value("the index", got, first);
  expect_own_work(run);
  return run;
}

/// Logits below 0, as GPT-2's mostly are, whose highest value is at each of `places`.
std::vector<float> logits_with_peaks(int n, std::initializer_list<int> places) {
  std::vector<float> logits = random_floats(n, -120, -80);
  for (const int place : places) logits[place] = -79;
  return logits;
}

/// The reference fills the cache for the earlier positions, so only this call is tested.
void runs_forward(Config config, int position) {
  const std::vector<float> weights = random_weights(config);
  const std::vector<int> text = random_ints(position + 1, 0, config.vocabulary - 1);
  Model model{config, weights};
  model.cache = random_doubles(model.cache.size());
  for (int p = 0; p < position; ++p) model.run_layers(text[p], p);
  model.cache = widened(narrowed(model.cache));

  const Shape cache_shape = {2 * config.layers * config.context, config.width};
  const auto cache = in_out(Memory::device, narrowed(model.cache), cache_shape);
  const auto logits = output<float>(Memory::device, config.vocabulary);
  const Run run = call({.about = describe(config)}, "forward", config, given(weights), text.back(), position, cache,
                       output<float>(Memory::device, 16 * config.width), logits);

  const auto logits_with = [&](Flaw flaw, int at) {
    return Model{config, weights, flaw, model.cache}.logits(text.back(), at);
  };
  Suspects suspects;
  suspects.add(model_mistakes, [&](Flaw flaw) { return logits_with(flaw, position); });
  for (const int other : {0, position - 1, position + 1}) {
    if (other < 0 || other >= config.context) continue;
    suspects.list.push_back(
        {"wrong-position", suspects.values.emplace_back(logits_with(Flaw::none, other)),
         fmt::format("These are the logits for position {}, not for position {}.", other, position)});
  }
  // The last suspect matches every other mistake, because nobody can compute a logit by hand.
  suspects.list.push_back(
      {"wrong-answer", logits,
       "Compare the order of your calls, and the input and output of each, with the handout's diagram. Check that the "
       "parts of `scratch` do not overlap, and that the keys of layer i start at cache + 2 * i * context * width."});
  expect_near(logits, model.logits(text.back(), position), of_the_model, suspects.list);
  expect_near(cache, model.cache, of_the_model);
  expect_own_work(run, {.bytes_read = config.layers * config.weights_in_layer() * sizeof(float),
                        .bytes_written = config.vocabulary * sizeof(float)});
}

/// The index of the first new token whose logit is more than `margin` below the highest, or their number.
std::size_t first_poor_choice(const std::vector<Vector>& logits, const std::vector<int>& tokens, double margin) {
  std::size_t i = 0;
  while (i < tokens.size() && logits[i][tokens[i]] >= std::ranges::max(logits[i]) - margin) ++i;
  return i;
}

void expect_in_vocabulary(const std::vector<int>& tokens, Config config) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    expect(tokens[i] >= 0 && tokens[i] < config.vocabulary, "unknown-token",
           fmt::format("new token {} is {}, but the tokens go from 0 to {}", i, tokens[i], config.vocabulary - 1));
  }
}

void expect_best_choices(const std::vector<Vector>& logits, const std::vector<int>& tokens, double margin,
                         const std::string& explanation) {
  const std::size_t i = first_poor_choice(logits, tokens, margin);
  if (i == tokens.size()) return;
  const auto best = std::ranges::max_element(logits[i]);
  fail({.kind = "wrong-token",
        .message = fmt::format("new token {} is {}, whose logit is {:.3f}, but token {} has the logit {:.3f}", i,
                               tokens[i], logits[i][tokens[i]], best - logits[i].begin(), *best),
        .explanation = explanation});
}

Run generates(Config config, int prompt_length, int count) {
  const std::vector<float> weights = random_weights(config);
  const std::vector<int> prompt = random_ints(prompt_length, 0, config.vocabulary - 1);
  Run run = call({.about = fmt::format("{} and a prompt of length {}", describe(config), prompt_length)}, "generate",
                 config, given(weights), prompt, count);
  const auto tokens = run.returned<std::vector<int>>();
  expect(std::ssize(tokens) == count, "wrong-count", fmt::format("called emit {} times, not {}", tokens.size(), count),
         "Call it once for each new token, and not for the tokens of the prompt.");
  expect_in_vocabulary(tokens, config);

  std::vector<int> text = prompt;
  text.insert(text.end(), tokens.begin(), tokens.end());
  const double margin = 2 * of_the_model.absolute;
  const std::vector<Vector> logits = Model{config, weights}.logits_along(text, prompt_length);
  // A few tokens could match a mistake by chance.
  if (count >= 6 && prompt_length > 1 && std::ssize(text) < config.context &&
      first_poor_choice(logits, tokens, margin) < tokens.size()) {
    const auto rule_out = [&](const std::vector<Vector>& mistaken, const char* kind, const char* message,
                              const char* advice) {
      expect(first_poor_choice(mistaken, tokens, margin) < tokens.size(), kind, message, advice);
    };
    rule_out(Model{config, weights}.logits_along(text, prompt_length, 1), "wrong-position",
             "every position is 1 too high", "The first token of the prompt is at position 0.");
    const std::vector<int> from_last(text.begin() + prompt_length - 1, text.end());
    for (const int first_position : {0, prompt_length - 1}) {
      rule_out(Model{config, weights}.logits_along(from_last, 1, first_position), "prompt-skipped",
               "only the last token of the prompt was used",
               "Call forward for every token of the prompt, to fill the cache.");
    }
    std::vector<Vector> alone(count);
    for (int i = 0; i < count; ++i) alone[i] = Model{config, weights}.logits(from_last[i], 0);
    rule_out(alone, "wrong-position", "every token was processed at position 0",
             "Add 1 to the position after each token.");
    std::vector<int> twice = text;
    twice.insert(twice.begin() + prompt_length, prompt.back());
    rule_out(Model{config, weights}.logits_along(twice, prompt_length + 1), "token-repeated",
             "the last token of the prompt was processed twice",
             "The logits of the prompt's last token already give the first new token.");
  }
  expect_best_choices(
      logits, tokens, margin,
      "Check which token and which position each call of forward gets, and that all calls use the same cache.");
  return run;
}

constexpr Config tiny = {.layers = 2, .width = 128, .vocabulary = 101, .context = 12};
constexpr Config narrow = {.layers = 2, .width = 64, .vocabulary = 301, .context = 16};

ORDINARY(Gpt2, Embed) { embeds(128, 3, 2); }
ORDINARY(Gpt2, LayerNorm) { normalizes(random_floats(128, -1, 3)); }

ORDINARY(Gpt2, Linear) {
  for (const Epilogue epilogue : {Epilogue::store, Epilogue::gelu, Epilogue::add}) multiplies(8, 128, epilogue);
  multiplies(101, 256, Epilogue::store, /*has_bias=*/false);
}

ORDINARY(Gpt2, Attend) { attends(128, 3); }
ORDINARY(Gpt2, Argmax) { finds_highest(logits_with_peaks(301, {290})); }
ORDINARY(Gpt2, Forward) { runs_forward(tiny, 3); }
ORDINARY(Gpt2, Generate) { generates(narrow, 4, 8); }

EDGE(Gpt2, TheWidestModel) {
  embeds(1600, 4, 4);
  normalizes(random_floats(1600, -1, 3));
  multiplies(1, 6400, Epilogue::add);
  attends(1600, 1);
}

EDGE(Gpt2, AVectorWithNoVariance) { normalizes(std::vector<float>(64, 2)); }

EDGE(Gpt2, TheFirstAndTheLastPosition) {
  attends(64, 0);
  attends(64, 1023);
}

EDGE(Gpt2, LargeScores) { attends(128, 40, 400); }

EDGE(Gpt2, AnyNumberOfLogits) {
  finds_highest(logits_with_peaks(1, {0}));
  finds_highest(logits_with_peaks(3000, {1023, 1024, 1025, 2047, 2999}));
  finds_highest(logits_with_peaks(65'536, {65'535}));
}

EDGE(Gpt2, OtherModels) {
  runs_forward({.layers = 1, .width = 64, .vocabulary = 1, .context = 1}, 0);
  runs_forward({.layers = 3, .width = 64, .vocabulary = 1100, .context = 5}, 4);
}

EDGE(Gpt2, ShortAndFullTexts) {
  constexpr Config config = {.layers = 1, .width = 64, .vocabulary = 50, .context = 4};
  generates(config, 4, 0);
  generates(config, 1, 3);
}

TECHNIQUE(Gpt2, WideCoalescedLoadsOfTheMatrix) {
  constexpr int rows = 64, columns = 768, floats = rows * columns;
  const Run run = multiplies(rows, columns, Epilogue::store);
  expect_at_most(run, &Counts::global_load_sectors, 5 * floats / 16,
                 "The loads are not coalesced, or a row is loaded more than once. Give each row to one warp, and let "
                 "consecutive lanes load consecutive float4s.");
  expect_at_most(
      run, &Counts::global_load_requests, 3 * floats / 128,
      "Load the matrix and x as float4s. With one float in each load, a warp needs four times as many loads.");
  constexpr int long_row = 6400;
  expect_at_most(multiplies(2, long_row, Epilogue::store), &Counts::global_load_requests, long_row / 8,
                 "One thread loads a whole row, so the loads are not coalesced. Give each row to one warp, and let "
                 "consecutive lanes load consecutive float4s.");
}

TECHNIQUE(Gpt2, EachPositionOnceAndTheLogitsStayOnTheDevice) {
  constexpr int prompt_length = 2, count = 6;
  const Run run = generates(narrow, prompt_length, count);
  const Run one = generates(narrow, 1, 1);
  expect_at_most(run, &Counts::global_load_bytes, 2 * (prompt_length + count) * one.report().totals.global_load_bytes,
                 "The model ran on earlier tokens again. Their keys and values are in the cache, so call forward only "
                 "once for each position.");
  expect_at_most(run, &Counts::global_load_bytes, 4 * (prompt_length + count) * narrow.weights() * sizeof(float),
                 "Each call of forward needs to load each weight only once.");
  std::uint64_t downloaded = 0;
  for (const Operation& copy : run.report().copies("device-to-host")) downloaded += copy.bytes;
  expect(downloaded < narrow.vocabulary * sizeof(float) * count, "logits-downloaded",
         fmt::format("copied {} bytes to the host, for {} tokens", downloaded, count), "Copy only each token's index.");
}

LARGE(Gpt2, TheRealSizes) {
  multiplies(65'536, 64, Epilogue::store);
  attends(1600, 1023);
  generates({.layers = 2, .width = 768, .vocabulary = 5003, .context = 64}, 5, 11);
}

// The challenge is one function, so its messages rest on the logits of the chosen tokens.

constexpr double logit_tolerance = 0.03;

Array<std::uint8_t> workspace_of(Config config, Contents contents) {
  const auto bytes = call({.about = describe(config)}, "fast_generate_workspace", config).returned<std::size_t>();
  const std::size_t most = std::size_t{8} * config.layers * config.context * config.width + (1 << 24);
  expect(bytes <= most, "workspace-too-large", fmt::format("it asks for {} bytes, where the limit is {}", bytes, most),
         "The limit is enough for a KV cache in floats, and 16 MiB more.");
  return contents == Contents::unwritten ? output<std::uint8_t>(Memory::device, bytes)
                                         : in_out(Memory::device, random_bytes(bytes));
}

void generates_fast(Config config, std::vector<float> weights, int prompt_length, int count,
                    const Array<std::uint8_t>& workspace) {
  std::vector<std::uint16_t> halves;
  for (float& weight : weights) {
    const __half rounded = __float2half(weight);
    halves.push_back(__half_raw(rounded).x);
    weight = __half2float(rounded);
  }
  std::vector<int> before = random_ints(prompt_length, 0, config.vocabulary - 1);
  before.resize(prompt_length + count, -1);
  const auto text = in_out(Memory::device, before);
  const auto best_logits = output<float>(Memory::device, count);
  const Run run = call({.about = describe(config), .budget = 400'000'000, .seconds = 60}, "fast_generate", config,
                       input(Memory::device, halves), text, prompt_length, count, best_logits, workspace);

  expect(std::equal(before.begin(), before.begin() + prompt_length, text.data()), "prompt-changed",
         "changed the prompt in `device_tokens`", "The new tokens start at index prompt_length.");
  if (count == 0) return;
  const std::vector<int> tokens(text.data() + prompt_length, text.data() + text.size());
  expect(std::ranges::count(tokens, -1) < count, "never-written", "wrote no token after the prompt in `device_tokens`");
  expect_in_vocabulary(tokens, config);

  const auto of_chosen = [&](const std::vector<Vector>& logits) {
    Vector chosen;
    for (int i = 0; i < count; ++i) chosen.push_back(logits[i][tokens[i]]);
    return chosen;
  };
  const auto logits_with = [&](Flaw flaw) {
    return Model{config, weights, flaw}.logits_along(text.values(), prompt_length);
  };
  const std::vector<Vector> logits = logits_with(Flaw::none);
  const Vector expected = of_chosen(logits);
  const Tolerance tolerance = {.absolute = logit_tolerance};
  Suspects suspects;
  if (count >= 4 && !matches(best_logits, expected, tolerance)) {  // fewer could match a mistake by chance
    const auto chosen_with = [&](Flaw flaw) { return of_chosen(logits_with(flaw)); };
    suspects.add(attention_mistakes, chosen_with);
    suspects.add(model_mistakes, chosen_with);
  }
  suspects.list.push_back({"wrong-answer", best_logits,
                           "These are not the logits of the tokens that you chose. If you keep the best logit with "
                           "atomicMax, reset it for every position, also in the prompt. Otherwise, compare the vectors "
                           "after each step with those of your gpt2.cu."});
  expect_near(best_logits, expected, tolerance, suspects.list);
  expect_best_choices(logits, tokens, 2 * logit_tolerance,
                      "The logit of your token is right, but it is not the highest. Check that every token of the "
                      "vocabulary is compared, and that the comparison is right for negative logits.");
  expect_computed_on_device(
      run, {.bytes_read = config.layers * config.weights_in_layer() * sizeof(__half), .bytes_written = sizeof(float)});
  expect_no_library(run);
}

void generates_fast(Config config, int prompt_length, int count, Contents contents = Contents::unwritten) {
  generates_fast(config, random_weights(config), prompt_length, count, workspace_of(config, contents));
}

ORDINARY(FastGeneration, TwoLayersAndTwoHeads) { generates_fast(tiny, 2, 6); }

EDGE(FastGeneration, AWorkspaceThatAnEarlierCallHasUsed) {
  constexpr Config config = {.layers = 1, .width = 64, .vocabulary = 50, .context = 3};
  const auto workspace = workspace_of(config, Contents::leftovers);
  generates_fast(config, random_weights(config), 1, 1, workspace);
  generates_fast(config, random_weights(config), 1, 2, in_out(Memory::device, workspace.values()));
}

EDGE(FastGeneration, NoNewTokens) { generates_fast(narrow, 3, 0); }
EDGE(FastGeneration, OneTokenInTheVocabulary) { generates_fast({1, 64, 1, 2}, 1, 1, Contents::leftovers); }

EDGE(FastGeneration, OnlyNegativeLogits) {
  constexpr Config config = {.layers = 1, .width = 64, .vocabulary = 1100, .context = 5};
  std::vector<float> all = random_weights(config);
  const gpt2::Weights<float> weights(config, all.data());
  // One element of the last vector is always 8, and every token multiplies it by -1.
  all[weights.final_norm().gain - all.data()] = 0;
  all[weights.final_norm().bias - all.data()] = 8;
  for (int token = 0; token < config.vocabulary; ++token)
    all[weights.token_embedding() - all.data() + token * config.width] = -1;
  generates_fast(config, all, 1, 4, workspace_of(config, Contents::leftovers));
}

EDGE(FastGeneration, TheLastTokensOfTheVocabularyCanWin) { generates_fast({1, 64, 3, 9}, 1, 8); }
EDGE(FastGeneration, TheWidestModel) { generates_fast({1, 768, 7, 3}, 1, 2); }
EDGE(FastGeneration, ALongText) { generates_fast({1, 64, 30, 140}, 134, 6, Contents::leftovers); }

LARGE(FastGeneration, TheLargestSizes) {
  generates_fast({12, 64, 65'536, 1024}, 1000, 24);
  generates_fast({2, 320, 1001, 300}, 1, 299, Contents::leftovers);
  generates_fast({3, 768, 5003, 32}, 5, 11);
}

}  // namespace
}  // namespace cudalab
