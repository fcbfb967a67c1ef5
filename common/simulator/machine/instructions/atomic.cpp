#include <algorithm>
#include <cstring>

#include "simulator/machine/access.hpp"
#include "simulator/machine/instructions/addressing.hpp"
#include "simulator/machine/instructions/rounding.hpp"

namespace cudalab::machine {
namespace {

using ptx::Type;

/// In the order of their modifiers in decode_atomic.
enum Operation : u8 { kAdd, kAnd, kOr, kXor, kExchange, kCompareAndSwap, kIncrement, kDecrement, kMin, kMax };

template <class T>
T updated(const Access& access, T old, T value, T replacement) {
  if constexpr (std::is_same_v<T, float>) {  // the adder beside global memory flushes subnormals
    return canonical(access.region->is_global() ? flushed(flushed(old) + flushed(value)) : old + value);
  } else if constexpr (std::is_same_v<T, double>) {
    if (!access.region->is_global()) return canonical(old + value, value, old);
    // That adder passes a NaN on untouched.
    return std::isnan(value) ? value : std::isnan(old) ? old : canonical(old + value);
  } else {
    switch (access.instruction->mode.variant) {
      case kAdd:
        return old + value;
      case kAnd:
        return old & value;
      case kOr:
        return old | value;
      case kXor:
        return old ^ value;
      case kExchange:
        return value;
      case kCompareAndSwap:
        return old == value ? replacement : old;
      case kIncrement:
        return old >= value ? 0 : old + 1;
      case kDecrement:
        return old == 0 || old > value ? value : old - 1;
      case kMin:
        return std::min(old, value);
      default:
        return std::max(old, value);
    }
  }
}

template <class T>
T added_halves(const Access&, T old, T value, T) {
  const auto sum = [&](unsigned shift) {
    return u32{to_half(double{from_half(old >> shift)} + from_half(value >> shift))} << shift;
  };
  return static_cast<T>(sizeof(T) == 4 ? sum(0) | sum(16) : sum(0));
}

template <class T, auto Update>
void modify(const Access& access) {
  Warp& warp = *access.warp;
  const Instruction& instruction = *access.instruction;
  const Input<T> values(warp, instruction.in[1]);
  const Input<T> replacements(warp, instruction.in[instruction.inputs - 1]);
  const bool swaps = instruction.mode.variant == kExchange || instruction.mode.variant == kCompareAndSwap;
  const bool tells_swaps = swaps && warp.launch().schedule() != nullptr;
  bool changed = false;
  for (const unsigned lane : EachLane{access.lanes}) {
    std::byte* cell = access.region->bytes + access.offset[lane];
    T old;
    std::memcpy(&old, cell, sizeof old);
    const T fresh = Update(access, old, values[lane], replacements[lane]);
    changed |= std::memcmp(cell, static_cast<const void*>(&fresh), sizeof fresh) != 0;
    std::memcpy(cell, &fresh, sizeof fresh);
    if (instruction.outputs > 0) warp.row<Cell<T>>(instruction.out[0])[lane] = old;
    if constexpr (std::is_integral_v<T>) {
      if (tells_swaps && fresh != old) warp.launch().tell(&Observer::on_swap, access, lane, old, fresh);
    }
  }
  if (changed) warp.launch().last_change = warp.launch().steps;
  warp.note_poll(changed);
}

template <class T, auto Update = updated<T>>
Handler atomic_handler_for(bool wide) {
  return wide ? access_memory<u64, AccessKind::atomic, modify<T, Update>>
              : access_memory<u32, AccessKind::atomic, modify<T, Update>>;
}

void decode_atomic(Decoder& d, bool returns_old) {
  const Type type = d.type();
  ptx::Space space = d.take_space();
  const auto has = [&](std::string_view modifier) { return std::ranges::count(d.statement().modifiers, modifier) > 0; };
  take_ordering(d);
  d.ignore_cache_hints();
  d.take("noftz");
  d.mode.variant = d.take_one({"add", "and", "or", "xor", "exch", "cas", "inc", "dec", "min", "max"});
  if (ptx::is_float(type) && d.mode.variant != kAdd) d.refuse();

  const std::size_t first = returns_old ? 1 : 0;
  const MemoryOperand address = bind_address(d, d.operand(first), space);
  std::vector<Slot> inputs{address.pointer, d.source(first + 1, type)};
  if (d.mode.variant == kCompareAndSwap) inputs.push_back(d.source(first + 2, type));
  std::vector<Slot> outputs;
  if (returns_old) outputs.push_back(d.destination(0, type));

  Handler handler = type == Type::f16 ? atomic_handler_for<u16, added_halves<u16>>(address.wide)
                                      : atomic_handler_for<u32, added_halves<u32>>(address.wide);
  if (!ptx::is_half(type)) {
    with_type<u16, u32, s32, u64, s64, float, double>(
        d, type, [&]<class T>(T) { handler = atomic_handler_for<T>(address.wide); });
  }
  Instruction& instruction = d.emit(handler, outputs, inputs);
  describe_access(instruction, address, space, type, 1, Ordering::atomic);
  instruction.computes_with_old = d.mode.variant != kExchange;
  instruction.acquires = has("acquire") || has("acq_rel");
}

template <FenceScope Scope>
void fence(Warp& warp, const Instruction&, LaneMask) {
  warp.launch().tell(&Observer::on_fence, warp, Scope);
}

void decode_fence(Decoder& d) {
  d.take_any({"sc", "acq_rel", "acquire", "release"});
  emit_fence(d, d.take_one({"cta", "gl", "gpu", "sys"}) == 0);
}

constexpr Opcode kAtomicOpcodes[] = {
    {"atom", [](Decoder& d) { decode_atomic(d, true); }},
    {"red", [](Decoder& d) { decode_atomic(d, false); }},
    {"membar", decode_fence},
    {"fence", decode_fence},
};

}  // namespace

void emit_fence(Decoder& decoder, bool block_only) {
  decoder.emit(block_only ? fence<FenceScope::block> : fence<FenceScope::device>).is_switch_point = true;
}

std::span<const Opcode> atomic_opcodes() { return kAtomicOpcodes; }

}  // namespace cudalab::machine
