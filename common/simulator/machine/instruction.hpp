#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "simulator/machine/lanes.hpp"
#include "simulator/machine/matrices.hpp"
#include "simulator/ptx/body.hpp"

namespace cudalab::machine {

class Warp;
struct Instruction;

/// Carries out an instruction for some of a warp's lanes, never for none.
using Handler = void (*)(Warp&, const Instruction&, LaneMask);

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
  addresses,  ///< all inputs say where a Mover's accesses go
  matrix,     ///< its operands are those of a MatrixOperation
};

/// Where control can go next.
enum class Control : std::uint8_t { next, jump, jump_table, leave };

enum class Ordering : std::uint8_t { plain, is_volatile, atomic };

/// What makes an access. The last three go on after their instruction, until something waits for them.
enum class Route : std::uint8_t {
  thread,
  fragment,  ///< ldmatrix and WMMA, which serve eight lanes at a time
  mbarrier,
  async_copy,
  bulk_copy,  ///< its lanes are only places in the copy, which one thread starts
  warpgroup,
};
constexpr bool is_async(Route route) { return route >= Route::async_copy; }

/// The modifiers that handlers read at run time.
struct Mode {
  bool flush : 1 = false;
  bool saturate : 1 = false;
  bool relu : 1 = false;
  bool bfloat : 1 = false;  ///< its 16-bit floats are no halves
  bool is_pair : 1 = false;
  std::uint8_t rounding = 0;  ///< a Rounding
  std::uint8_t variant = 0;   ///< the opcode's own business
};

struct Instruction {
  Handler run = nullptr;
  Slot guard = kNoSlot;
  LaneMask guard_flip = 0;
  std::array<Slot, 4> out{};
  std::array<Slot, 9> in{};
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
  std::uint8_t merged_bytes = 0;  ///< as in ptx::Statement
  bool is_merged_away = false;    ///< ptxas makes it a part of an earlier access
  Ordering ordering = Ordering::plain;
  bool computes_with_old = false;  ///< an atomic other than an exchange
  bool acquires = false;           ///< later accesses stay after it, as after a fence
  bool is_switch_point = false;    ///< an atomic, a fence or a volatile access
  Route route = Route::thread;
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

/// What an instruction that makes several accesses needs beside its inputs.
struct Transport {
  std::vector<Slot> rows;  ///< hold the data on its way, four for each access
  TileShape tile{};
  bool reduces = false;  ///< an atomic on this type takes the place of each store
  ptx::Type type = ptx::Type::b32;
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
  std::vector<std::uint32_t> pc_of_statement;  ///< empty if the body cannot be read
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
  std::vector<MatrixOperation> matrix_operations;
  std::vector<Transport> transports;
  std::vector<std::string> problems;  ///< why each unsupported instruction is so
  std::vector<ptx::Location> locations;
  std::vector<std::uint32_t> shared_variables;  ///< by region number
  bool synchronises = false;                    ///< has a barrier or a warp collective, or calls something that may
  bool has_async_reads = false;                 ///< of shared memory, by bulk copies or wgmma
  bool has_grid_dependency = false;             ///< waits for the previous kernel, or lets the next one start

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
