// The challenge is one function, so its messages rest on the logits of the chosen tokens.

#include <cuda_fp16.h>

#include "gpt2_checks.hpp"

namespace cudalab::gpt2_tests {
namespace {

constexpr double logit_tolerance = 0.03;

enum class Trial {
  plain,
  second_call,  ///< The adapter first generates another text in the same workspace.
  late_block,
};

Array<std::uint8_t> workspace_of(Config config, Contents contents) {
  const auto bytes = call({.about = describe(config)}, "fast_generate_workspace", config).returned<std::size_t>();
  const std::size_t most = std::size_t{8} * config.layers * config.context * config.width + (1 << 24);
  expect(bytes <= most, "workspace-too-large", fmt::format("it asks for {} bytes, where the limit is {}", bytes, most),
         "The limit is enough for a KV cache in floats, and 16 MiB more.");
  return contents == Contents::unwritten ? output<std::uint8_t>(Memory::device, bytes)
                                         : in_out(Memory::device, random_bytes(bytes));
}

/// The text that an answer runs the model on, if it uses its own choice in place of the prompt's second token.
std::vector<int> with_second_token_chosen(Model model, std::vector<int> text) {
  const Vector logits = model.logits(text[0], 0);
  text[1] = static_cast<int>(std::ranges::max_element(logits) - logits.begin());
  return text;
}

void generates_fast(Config config, std::vector<float> weights, int prompt_length, int count, Contents contents,
                    Trial trial = Trial::plain) {
  const auto workspace = workspace_of(config, contents);
  const std::vector<__half> halves(weights.begin(), weights.end());
  weights.assign(halves.begin(), halves.end());
  // Token 0 is the text of the adapter's earlier call.
  std::vector<int> before = random_ints(prompt_length, std::min(1, config.vocabulary - 1), config.vocabulary - 1);
  before.resize(prompt_length + count, -1);
  const auto text = in_out(Memory::device, before);
  const auto best_logits = output<float>(Memory::device, count);
  // With a block on every SM, each token needs millions of instructions, even for the smallest model.
  const bool is_long = prompt_length + count > 100;
  Setup setup = {
      .about = describe(config), .budget = is_long ? 1'600'000'000U : 400'000'000U, .seconds = is_long ? 180 : 60};
  if (trial == Trial::late_block) {
    setup.about += ", with its blocks in another order, and one of them late";
    setup.schedule = 1;
  }
  const char* function = trial == Trial::second_call ? "fast_generate_after_another_text" : "fast_generate";
  const Run run =
      call(setup, function, config, input(Memory::device, halves), text, prompt_length, count, best_logits, workspace);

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
    if (prompt_length == 2) {
      const std::vector<int> used = with_second_token_chosen({config, weights}, text.values());
      suspects.list.push_back(
          {"prompt-ignored", suspects.values.emplace_back(of_chosen(Model{config, weights}.logits_along(used, 2))),
           "The model ran on its own choice, and not on the second token of the prompt. While the next position is "
           "below prompt_length, embed the token that is already in device_tokens."});
    }
  }
  if (trial == Trial::second_call) {
    suspects.list.push_back({"second-call", best_logits,
                             "The test called fast_generate twice with one workspace, and the second result is wrong. "
                             "Reset every counter, flag and tag in the workspace at the start of every call."});
  }
  suspects.list.push_back({"wrong-answer", best_logits,
                           "These are not the logits of the tokens that you chose. If you keep the best logit with "
                           "atomicMax, reset it for every position, also in the prompt. If you use tags, each position "
                           "needs a new tag, which must not be the value that you cleared the workspace to. Otherwise, "
                           "compare the vectors after each step with those of your gpt2.cu."});
  expect_near(best_logits, expected, tolerance, suspects.list);
  expect_best_choices(logits, tokens, 2 * logit_tolerance,
                      "The logit of your token is right, but it is not the highest. Check that every token of the "
                      "vocabulary is compared, and that the comparison is right for negative logits.");
  expect_computed_on_device(
      run, {.bytes_read = config.layers * config.weights_in_layer() * sizeof(__half), .bytes_written = sizeof(float)});
  expect_no_library(run);
}

void generates_fast(Config config, int prompt_length, int count, Contents contents = Contents::unwritten) {
  generates_fast(config, random_weights(config), prompt_length, count, contents);
}

ORDINARY(FastGeneration, TwoLayersAndTwoHeads) { generates_fast(tiny, 2, 6); }

EDGE(FastGeneration, AWorkspaceThatAnEarlierCallHasUsed) {
  constexpr Config config = {.layers = 1, .width = 64, .vocabulary = 50, .context = 3};
  generates_fast(config, random_weights(config), 1, 2, Contents::leftovers, Trial::second_call);
}

EDGE(FastGeneration, NoBlockIsLeftBehindInThePrompt) {
  constexpr Config config = {.layers = 1, .width = 64, .vocabulary = 50, .context = 4};
  generates_fast(config, random_weights(config), 3, 1, Contents::leftovers, Trial::late_block);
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
  generates_fast(config, all, 1, 2, Contents::leftovers);
  // Each of these tokens then wins, so an answer that skips a part of the vocabulary fails with every seed.
  for (const auto& [token, element] : {std::pair{700, -0.25f}, {1099, -0.125f}}) {
    const auto row =
        std::span(all).subspan(weights.token_embedding() - all.data() + token * config.width, config.width);
    std::ranges::fill(row, 0);
    row[0] = element;
    generates_fast(config, all, 1, 1, Contents::leftovers);
  }
}

EDGE(FastGeneration, TheLastTokensOfTheVocabularyCanWin) { generates_fast({1, 64, 3, 9}, 1, 8); }
EDGE(FastGeneration, TheWidestModel) { generates_fast({1, 768, 7, 3}, 1, 2); }

// Too many positions for a tag of 8 bits, or for one thread each in a block of 256.
EDGE(FastGeneration, ALongText) { generates_fast({1, 64, 30, 260}, 256, 4, Contents::leftovers); }

LARGE(FastGeneration, TheLargestSizes) {
  generates_fast({12, 64, 65'536, 1024}, 1000, 24);
  generates_fast({2, 320, 1001, 300}, 1, 299, Contents::leftovers);
  generates_fast({3, 768, 5003, 32}, 5, 11);
}

}  // namespace
}  // namespace cudalab::gpt2_tests
