#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

/// \file
/// What the simulator keeps of a source line for pictures. docs/simulator-interface.md explains each field.

namespace cudalab::inline protocol {

inline constexpr unsigned lanes_per_warp = 32;

struct SampledWarp {
  unsigned number = 0;
  std::string block{};                 ///< "3", or "(3, 1)"
  std::vector<std::string> threads{};  ///< Likewise, by lane. A block's last warp may have fewer than 32.
};

/// A line's requests of one kind to one array: their sum, and the worst of them.
struct AccessSample {
  std::string space{};  ///< global, shared or constant
  std::string kind{};   ///< load, store or atomic
  std::uint64_t requests = 0;
  std::uint64_t wasteful_requests = 0;
  std::uint64_t total_cost = 0;
  std::uint64_t total_least = 0;

  SampledWarp warp{};
  std::uint64_t allocation = 0;
  std::string array{};
  std::uint32_t size = 0;   ///< Bytes for each lane.
  std::uint32_t lanes = 0;  ///< Bit i is set if lane i took part.
  std::array<std::uint32_t, lanes_per_warp> offsets{};
  std::uint64_t cost = 0;
  std::uint64_t least = 0;
};

/// A line's most even split of a warp.
struct BranchSample {
  struct Side {
    std::uint32_t lanes = 0;
    std::string fate{};  ///< goes-on, repeats or ends
    int line = 0;
  };

  SampledWarp warp{};
  std::array<Side, 2> sides{};
};

}  // namespace cudalab::inline protocol
