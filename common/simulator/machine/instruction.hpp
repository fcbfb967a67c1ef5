#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "simulator/machine/lanes.hpp"
#include "simulator/ptx/body.hpp"

namespace cudalab::machine {

class Warp;
struct Instruction;

/// Carries out an instruction for some of a warp's lanes, never for none.
using Handler = void (*)(Warp&, const Instruction&, LaneMask);

/// Where an operand's row lies: an offset into the frame's registers or, with kConstantSlot, the function's constants.
/// Values of up to 32 bits take a Row<uint32_t>, wider ones a Row<uint64_t>, and a predicate is one LaneMask.
using Slot = std::uint32_t;
inline constexpr Slot kConstantSlot = Slot{1} << 31;
inline constexpr Slot kNoSlot = UINT32_MAX;

/// What an instruction does with its inputs, for an observer that follows values.
enum class Flow : std::uint8_t {
  compute,
  copy,       ///< out[0] = in[0], perhaps narrowed or widened
  select,     ///< out[0] = in[2] ? in[0] : in[1]
  rearrange,  ///< packs or unpacks
  exchange,   ///< a shuffle, vote or match
  product,    ///< of integers, so that a factor of 0 decides it
  bitwise,    ///< may merely be cutting a field out of a word
  memory,     ///< in[0] is an address, and any other inputs are stored
};

/// Where control can go next.
enum class Control : std::uint8_t { next, jump, jump_table, leave };

enum class Ordering : std::uint8_t { plain, is_volatile, atomic };

/// The modifiers that handlers read at run time.
struct Mode {
  bool flush = false;
  bool saturate = false;
  std::uint8_t rounding = 0;  ///< a Rounding
  std::uint8_t variant = 0;   ///< the opcode's own business
};

struct Instruction {
  Handler run = nullptr;
  Slot guard = kNoSlot;
  LaneMask guard_flip = 0;
  std::array<Slot, 4> out{};
  std::array<Slot, 5> in{};
  std::uint32_t pc = 0;
  std::int64_t immediate = 0;  ///< an address's offset, a jump's target, or an index into one of Function's tables
  bool whole_rows = false;     ///< no other lane needs the outputs' old values
  bool inserted = false;       ///< a helper of ours, and no instruction of the program's
  bool only_prints = false;    ///< serves nothing but a printf
  std::uint8_t outputs = 0;
  std::uint8_t inputs = 0;
  Mode mode;
  ptx::Space space = ptx::Space::generic;
  std::uint8_t element_bytes = 0;  ///< of an access or a copy
  std::uint8_t elements = 0;
  Ordering ordering = Ordering::plain;
  bool computes_with_old = false;  ///< an atomic other than an exchange
  bool acquires = false;           ///< later accesses stay after it, as after a fence
  bool is_switch_point = false;    ///< an atomic, a fence or a volatile access
  Flow flow = Flow::compute;
  Control control = Control::next;
  std::uint32_t location = ptx::kNone;
  Handler inner = nullptr;  ///< what `run` wraps, or the second half of an instruction that waits
};

/// A stretch of a frame's parameter space.
struct Extent {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct Call {
  std::string_view callee;  ///< empty when called through a pointer
  std::vector<Extent> results;
  std::vector<Extent> arguments;
};

/// A register that some path reads before anything sets it.
struct UnsetRegister {
  Slot slot;
  unsigned bytes;  ///< 0 for a predicate
};

/// A kernel or device function, decoded.
struct Function {
  const ptx::Definition* definition = nullptr;
  std::vector<Instruction> code;
  std::vector<Row<std::uint32_t>> constants;
  std::uint32_t register_bytes = 0;
  std::vector<std::uint8_t> cell_bytes_by_row;
  std::vector<UnsetRegister> unset_registers;
  std::uint32_t local_bytes = 0;
  std::uint32_t parameter_bytes = 0;
  std::uint32_t kernel_parameter_bytes = 0;
  std::vector<Extent> results;
  std::vector<Extent> parameters;
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> jump_tables;
  std::vector<std::string> problems;  ///< why each unsupported instruction is so
  std::vector<ptx::Location> locations;
  std::vector<std::uint32_t> shared_variables;  ///< by region number
  bool synchronises = false;                    ///< has a barrier or a warp collective, or calls something that may

  /// How much of a register's row each lane has: 4 or 8 bytes, or 0 for a predicate's one bit.
  unsigned cell_bytes(Slot slot) const { return cell_bytes_by_row[slot / sizeof(Row<std::uint32_t>)]; }
};

/// Calls `visit` with each pc that control can reach straight after the instruction. One may be the code's end.
template <class Visit>
void for_each_successor(const Function& function, const Instruction& instruction, Visit visit) {
  if (instruction.control == Control::next || instruction.guard != kNoSlot) visit(instruction.pc + 1);
  if (instruction.control == Control::jump) visit(static_cast<std::uint32_t>(instruction.immediate));
  if (instruction.control != Control::jump_table) return;
  for (const std::uint32_t target : function.jump_tables[instruction.immediate]) visit(target);
}

}  // namespace cudalab::machine
