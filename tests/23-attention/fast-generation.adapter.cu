#include <labkit/device_array.hpp>

#include "fast-generation.cu"

/// The earlier call continues the token 0 by one token, and leaves its data in the workspace.
void fast_generate_after_another_text(gpt2::Config config, const __half* device_weights, int* device_tokens,
                                      int prompt_length, int count, float* device_logits, void* device_workspace) {
  const labkit::DeviceArray<int> other_tokens(std::vector<int>(2, 0));
  const labkit::DeviceArray<float> other_logits(1);
  fast_generate(config, device_weights, other_tokens.data(), 1, 1, other_logits.data(), device_workspace);
  fast_generate(config, device_weights, device_tokens, prompt_length, count, device_logits, device_workspace);
}
