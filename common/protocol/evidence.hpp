#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/finding.hpp"

/// \file
/// What happened to each 4-byte word of a call's arrays. docs/simulator-interface.md explains each field.

namespace cudalab::inline protocol {

/// How the threads shared the reading, or the writing, of one array. Each figure is a number of words.
struct Sharing {
  std::uint64_t words = 0;              ///< that kernels read, or wrote
  std::uint64_t by_one_thread = 0;      ///< the most that fell to a single thread
  std::uint64_t by_several_blocks = 0;  ///< that several blocks of one launch used, other than with atomics
  std::uint64_t by_library = 0;
  std::uint64_t accesses = 0;  ///< to all those words together
  Location line{};             ///< of the busiest thread's accesses
};

struct ArrayEvidence {
  static constexpr std::uint64_t word_bytes = 4;

  std::string name;
  std::uint64_t words = 0;

  // Of what the array held when the call began, wherever that was copied to.
  std::uint64_t on_device = 0;
  Sharing reads{};
  std::uint64_t unused = 0;  ///< neither read by a kernel nor copied to a result
  std::uint64_t first_unused = 0;
  bool reordered_by_host = false;  ///< the host uploaded the same words in another order

  // Of what it held when the call ended, wherever that was copied from.
  Sharing writes{};
  std::uint64_t from_host = 0;    ///< changed, but not by the device, or not in this order
  std::uint64_t host_values = 0;  ///< those of them whose value the device never gave to the host
  bool uploaded = false;          ///< the host had it all before the device did
};

struct Evidence {
  std::vector<ArrayEvidence> arrays;
  bool library_computed = false;  ///< a kernel of CUB's or Thrust's did more than fill or copy
};

}  // namespace cudalab::inline protocol
