#include "gpt2_checks.hpp"

namespace cudalab::gpt2_tests {
namespace {

constexpr Tolerance of_a_step = {.absolute = 1e-4, .relative = 1e-4};
constexpr Tolerance of_the_model = {.absolute = 2e-3};

Vector widened(const std::vector<float>& values) { return {values.begin(), values.end()}; }
std::vector<float> narrowed(const Vector& values) { return {values.begin(), values.end()}; }
Array<float> given(const std::vector<float>& values) { return input(Memory::device, values); }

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

}  // namespace
}  // namespace cudalab::gpt2_tests
