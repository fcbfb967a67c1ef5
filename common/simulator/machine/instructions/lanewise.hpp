#pragma once

// Turns a lambda on one lane's values into a handler for a whole warp.

#include <cstdint>
#include <type_traits>
#include <utility>

#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/vectorised.hpp"
#include "simulator/machine/warp.hpp"

namespace cudalab::machine {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

/// How a row holds a T. The bits above a narrow value mean nothing.
template <class T>
using Cell = std::conditional_t<(sizeof(T) < 4), u32, T>;

/// The type that an operand of C++ type T is bound as. A bool is a predicate.
template <class T>
constexpr ptx::Type ptx_type() {
  using ptx::Type;
  if constexpr (std::is_same_v<T, bool>) return Type::pred;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::f32 : Type::f64;
  const Type smallest = std::is_signed_v<T> ? Type::s8 : Type::u8;
  return static_cast<Type>(static_cast<unsigned>(smallest) + std::countr_zero(sizeof(T)));
}

template <class T>
struct Input {
  const Cell<T>* cells;

  Input(const Warp& warp, Slot slot) : cells(warp.row<Cell<T>>(slot)) {}
  T operator[](unsigned lane) const { return static_cast<T>(cells[lane]); }
};

template <>
struct Input<bool> {
  LaneMask bits;

  Input(const Warp& warp, Slot slot) : bits(warp.predicate(slot)) {}
  bool operator[](unsigned lane) const { return has_lane(bits, lane); }
};

inline void write_predicate(Warp& warp, Slot slot, LaneMask lanes, LaneMask bits) {
  LaneMask& predicate = warp.predicate(slot);
  predicate = (predicate & ~lanes) | (bits & lanes);
}

/// Stores `value_of(lane)`. It is called for idle lanes too, so it must be harmless for any input.
template <class T, class ValueOf>
void write_row(Warp& warp, const Instruction& instruction, Slot slot, LaneMask lanes, ValueOf value_of) {
  if constexpr (std::is_same_v<T, bool>) {
    LaneMask bits = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) bits |= kLaneBit[lane] & -static_cast<LaneMask>(value_of(lane));
    write_predicate(warp, slot, lanes, bits);
  } else {
    using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
    const auto bits_of = [&](unsigned lane) {
      return std::bit_cast<Bits>(static_cast<Cell<T>>(static_cast<T>(value_of(lane))));
    };
    Bits* row = warp.row<Bits>(slot);
    if (warp.owns_rows(instruction, lanes)) return for_all_lanes([&](unsigned lane) { row[lane] = bits_of(lane); });
    for_all_lanes([&](unsigned lane) {
      const Bits keep = -static_cast<Bits>(!has_lane(lanes, lane));
      row[lane] = (row[lane] & keep) | (bits_of(lane) & ~keep);
    });
  }
}

template <class Signature, class Operation>
struct Lanewise;

template <class Result, class... Arguments, class Operation>
struct Lanewise<Result(Arguments...), Operation> {
  /// An operation with one parameter more than the instruction has inputs gets the Mode first.
  static Result apply(Mode mode, Arguments... arguments) {
    if constexpr (std::is_invocable_v<Operation, Mode, Arguments...>) {
      return static_cast<Result>(Operation{}(mode, arguments...));
    } else {
      return static_cast<Result>(Operation{}(arguments...));
    }
  }

  template <std::size_t... I>
  static void run_with(Warp& warp, const Instruction& instruction, LaneMask lanes, std::index_sequence<I...>) {
    [&, mode = instruction.mode](Input<Arguments>... inputs) {
      write_row<Result>(warp, instruction, instruction.out[0], lanes,
                        [=](unsigned lane) { return apply(mode, inputs[lane]...); });
    }(Input<Arguments>(warp, instruction.in[I])...);
  }

  static void run(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    run_with(warp, instruction, lanes, std::index_sequence_for<Arguments...>{});
  }

  /// The size-optimised twin of `run`, which visits only the lanes that are running.
  static void run_rare(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    for (const unsigned lane : EachLane{lanes}) {
      const Result result = [&]<std::size_t... I>(std::index_sequence<I...>) {
        return apply(instruction.mode, Input<Arguments>(warp, instruction.in[I])[lane]...);
      }(std::index_sequence_for<Arguments...>{});
      if constexpr (std::is_same_v<Result, bool>) {
        write_predicate(warp, instruction.out[0], kLaneBit[lane], result ? kAllLanes : 0);
      } else {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): an s8 is a number, and extending its sign is right
        warp.row<Cell<Result>>(instruction.out[0])[lane] = result;
      }
    }
  }

  static constexpr bool kFullWidth = ((sizeof(Arguments) >= 4 || std::is_same_v<Arguments, bool>) && ...);

  static Instruction& bind(Decoder& decoder, Handler handler) {
    static constexpr std::array<ptx::Type, sizeof...(Arguments)> kInputs{ptx_type<Arguments>()...};
    return decoder.emit_plain(handler, ptx_type<Result>(), kInputs);
  }
};

/// Whether an operation is common enough to be worth vector code.
enum class Speed : std::uint8_t { vector, scalar };
inline constexpr Speed kScalar = Speed::scalar;

template <class Signature, Speed S = Speed::vector, class Operation>
Handler handler_of(Operation) {
  using Loop = Lanewise<Signature, Operation>;
  if constexpr (S == Speed::vector && Loop::kFullWidth) {
    return vectorised<&Loop::run>();
  } else {
    return &Loop::run_rare;
  }
}

/// Emits an instruction whose operands are, in order, the signature's result and arguments.
template <class Signature, Speed S = Speed::vector, class Operation>
Instruction& lanewise(Decoder& decoder, Operation operation) {
  return Lanewise<Signature, Operation>::bind(decoder, handler_of<Signature, S>(operation));
}

/// Calls `visit` with a value of whichever of `Ts` the PTX type is. Bit types count as unsigned.
template <class... Ts, class Visit>
void with_type(Decoder& decoder, ptx::Type type, Visit visit) {
  if (type >= ptx::Type::b8 && type <= ptx::Type::b64) type = static_cast<ptx::Type>(static_cast<unsigned>(type) + 4);
  if (!((type == ptx_type<Ts>() && (visit(Ts{}), true)) || ...)) decoder.refuse();
}

template <class Visit>
void with_integer(Decoder& decoder, Visit visit) {
  with_type<u16, u32, u64, s16, s32, s64>(decoder, decoder.type(), visit);
}

/// For an operation that only the width matters to.
template <class Visit>
void with_width(Decoder& decoder, ptx::Type type, Visit visit) {
  if (type == ptx::Type::pred) decoder.refuse();
  ptx::bytes_of(type) == 8 ? visit(u64{}) : visit(u32{});
}

}  // namespace cudalab::machine
