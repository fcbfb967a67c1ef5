#pragma once

/// \file
/// What the autograders of challenges share: a workspace that the answer asks for, and the ban on libraries.

#include "grader/harness/harness.hpp"

namespace cudalab::inline harness {

/// What a workspace holds when a call begins.
enum class Contents {
  unwritten,  ///< Fresh from cudaMalloc, so the simulator names the line that reads it too early.
  leftovers   ///< Arbitrary words, as an earlier call might leave them.
};

/// Device memory of the size that `size_t function(int n)` returns, which may be at most 16 n + 2^24 bytes.
inline Array<std::uint8_t> workspace_for(const std::string& function, int n, Contents contents) {
  const auto bytes = call(function, n).returned<std::size_t>();
  const std::size_t most = std::size_t{16} * n + (1 << 24);
  expect(bytes <= most, "workspace-too-large", fmt::format("it asks for {} bytes, where the limit is {}", bytes, most),
         "The limit is 16 bytes an element, and 16 MiB more. A negative int becomes a huge size_t.");
  return contents == Contents::unwritten ? output<std::uint8_t>(Memory::device, bytes)
                                         : in_out(Memory::device, random_bytes(bytes));
}

/// Fails as "library-did-the-work" if CUB or Thrust computed the result. Does nothing on a GPU.
inline void expect_no_library(const Run& run) {
  expect_own_kernels(run, "The library is what this challenge races against. Launch only kernels of your own.");
}

}  // namespace cudalab::inline harness
