#pragma once

// The program's own heap. This library defines malloc and free, which pass each call on to the C library's.

#include <array>
#include <cstdint>
#include <optional>

namespace cudalab::runtime {

struct HeapBlock {
  std::uintptr_t start = 0;
  std::uint64_t size = 0;                  ///< as asked for, not as rounded up
  std::array<std::uintptr_t, 14> stack{};  ///< of the allocation, deep enough for a std::vector's; 0 where it ends
};

void start_watching_heap();

/// The block that holds this address, or ends at it.
std::optional<HeapBlock> heap_block_at(std::uintptr_t address);

/// While one lives, this thread works for the simulator: its allocations and its looks at a clock are not watched.
class InsideSimulator {
 public:
  InsideSimulator();
  ~InsideSimulator();
  InsideSimulator(const InsideSimulator&) = delete;
  InsideSimulator& operator=(const InsideSimulator&) = delete;

  static bool now();
};

}  // namespace cudalab::runtime
