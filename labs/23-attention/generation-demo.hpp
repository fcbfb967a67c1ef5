// The main function of 23/fast-generation and of its rungs. The grader does not run it.
#pragma once

#include <cuda_fp16.h>

#include <labkit/device_array.hpp>
#include <labkit/timer.hpp>

#include "text-demo.hpp"

namespace demo {

/// Rounds the weights to halves, and prints the text and the time of one call. See text-demo.hpp for the arguments.
inline int time_generation(int argc, char** argv, size_t (*workspace_bytes)(gpt2::Config),
                           void (*generate)(gpt2::Config, const __half*, int*, int, int, float*, void*)) {
  return write_text(argc, argv, [&](const Request& request) {
    const gpt2::Config config = request.config;
    if (config.layers > 12 || config.width > 768) throw std::runtime_error("this task is for models up to GPT-2 124M");
    const int prompt_length = static_cast<int>(request.prompt.size());
    std::vector<int> tokens = request.prompt;
    tokens.resize(prompt_length + request.count);
    const labkit::DeviceArray<__half> device_weights(
        std::vector<__half>(request.weights.begin(), request.weights.end()));
    const labkit::DeviceArray<int> device_tokens(tokens);
    const labkit::DeviceArray<float> device_logits(request.count);
    const labkit::DeviceArray<char> device_workspace(workspace_bytes(config));

    labkit::Timer timer;
    timer.start();
    generate(config, device_weights.data(), device_tokens.data(), prompt_length, request.count, device_logits.data(),
             device_workspace.data());
    const float milliseconds = timer.stop();

    tokens = device_tokens.to_host();
    for (int i = 0; i < request.count; ++i) request.print(tokens[prompt_length + i]);
    std::printf("\n%d tokens in %.2f ms", prompt_length + request.count, milliseconds);
  });
}

}  // namespace demo
