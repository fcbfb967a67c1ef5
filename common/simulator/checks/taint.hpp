#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "simulator/machine/warp.hpp"

namespace cudalab::checks {

/// Where a value that nothing set was first met.
struct Origin {
  enum Source : std::uint8_t {
    memory,
    local_array,
    local_array_of_others,  ///< at a place that other threads set before a barrier, each in its own array
    variable,
    absent_lane,
  };

  const machine::Region* region = nullptr;
  std::uint64_t step = 0;
  machine::Site site = machine::kNoSite;  ///< for a variable, unknown until it is more than copied
  machine::Site first_use = machine::kNoSite;
  std::uint32_t element = 0;  ///< or the absent lane
  std::uint16_t thread = 0;
  Source source = memory;

  bool precedes(const Origin& other) const { return step != other.step ? step < other.step : thread < other.thread; }
};

/// The part of a value that depends on something unset.
struct Taint {
  /// Padding is unset too, and is copied, packed and unpacked with its structure. Only a value can be a result.
  enum Role : std::uint8_t { part_of_a_load, whole_load, value };

  std::uint64_t bits = 0;
  Origin origin;
  Role role = part_of_a_load;

  explicit operator bool() const { return bits != 0; }
};

constexpr std::uint64_t bits_of_bytes(unsigned bytes) { return bytes >= 8 ? UINT64_MAX : (1ULL << 8 * bytes) - 1; }

/// All the bits that one lane has in a slot of the running function. A predicate has one.
inline std::uint64_t bits_of_slot(const machine::Warp& warp, machine::Slot slot) {
  return bits_of_bytes(warp.frame().function->cell_bytes(slot)) | 1;
}

struct RowTaint {
  machine::LaneMask lanes = 0;
  std::array<Taint, machine::kWarpSize> by_lane;  ///< meaningful only in `lanes`

  Taint operator[](unsigned lane) const { return machine::has_lane(lanes, lane) ? by_lane[lane] : Taint{}; }
  void set(unsigned lane, const Taint& taint) {
    lanes = taint ? lanes | machine::kLaneBit[lane] : lanes & ~machine::kLaneBit[lane];
    if (taint) by_lane[lane] = taint;
  }
};

/// The tainted registers of a warp. Slots are those of its running frame.
class RegisterTaint {
 public:
  bool empty() const { return rows_.empty(); }
  /// A row without tainted lanes if the register is clean.
  const RowTaint& of(const machine::Warp& warp, machine::Slot slot) const;
  void assign(const std::byte* row, machine::LaneMask lanes, const RowTaint& taint);
  void clear(const std::byte* row, machine::LaneMask lanes);
  void forget(const machine::Frame& frame);

 private:
  std::map<const std::byte*, RowTaint> rows_;
};

/// Tainted bytes of memory, by their place in the host.
class ByteTaint {
 public:
  bool empty() const { return bytes_.empty(); }
  /// Of up to 8 bytes. Those in `unwritten` that have no taint of their own get `fresh`; those in `ignored` are clean.
  Taint load(const std::byte* from, unsigned size, std::uint32_t unwritten = 0, const Origin& fresh = {},
             std::uint32_t ignored = 0) const;
  void store(const std::byte* to, unsigned size, const Taint& taint);
  void copy(const std::byte* from, const std::byte* to, std::size_t size);
  void forget(const std::byte* from, std::size_t size);

 private:
  std::map<const std::byte*, Taint> bytes_;
};

using InputTaints = std::array<const RowTaint*, std::tuple_size_v<decltype(machine::Instruction::in)>>;
using OutputBits = std::array<machine::Row<std::uint64_t>, std::tuple_size_v<decltype(machine::Instruction::out)>>;

/// Which bits of its outputs change when the tainted bits of an instruction's inputs go from 0 to 1. That is exact for
/// masks, shifts and permutations. It tries the instruction, which must touch only registers, and restores them.
OutputBits affected_bits(machine::Warp& warp, const machine::Instruction& instruction, machine::LaneMask lanes,
                         const InputTaints& inputs);

}  // namespace cudalab::checks
