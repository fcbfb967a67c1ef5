#pragma once

#include <optional>

#include "grader/harness/session.hpp"

namespace cudalab::inline harness {

/// All that came back from sending one request to a worker.
struct Exchange {
  Outcome outcome;
  std::optional<worker::Reply> reply;
  std::optional<Simulation> simulation;
};

/// How much of a call the simulator repeats from the unoptimised build.
enum class Replay { none, suspect, all };

inline constexpr std::uint64_t most_output_bytes = 64 * mebibyte;
inline constexpr std::uint64_t most_memory_bytes = 2048 * mebibyte;
inline constexpr std::uint64_t most_written_bytes = 512 * mebibyte;

Exchange exchange_on_simulator(const Setup& setup, const worker::Request& request, Replay replay);
Exchange exchange_on_gpu(const Setup& setup, const worker::Request& request);

/// Why a worker gave no reply.
Finding explain_silence(const Setup& setup, const Exchange& exchange);

}  // namespace cudalab::inline harness
