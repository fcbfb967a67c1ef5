#include <algorithm>
#include <bit>

#include "simulator/machine/instructions/lanewise.hpp"

namespace cudalab::machine {
namespace {

using ptx::Type;

template <class T>
constexpr u32 kBits = 8 * sizeof(T);

template <class Operation>
void combine_predicates(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const LaneMask bits = Operation{}(warp.predicate(instruction.in[0]), warp.predicate(instruction.in[1]));
  write_predicate(warp, instruction.out[0], lanes, bits);
}

template <class Operation>
void logic(Decoder& d, Operation operation) {
  if (d.type() == Type::pred) {
    d.emit_plain(combine_predicates<Operation>, Type::pred, {{Type::pred, Type::pred}}).flow = Flow::bitwise;
    return;
  }
  with_width(d, d.type(), [&]<class T>(T) { lanewise<T(T, T)>(d, operation).flow = Flow::bitwise; });
}

void invert_predicate(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  write_predicate(warp, instruction.out[0], lanes, ~warp.predicate(instruction.in[0]));
}

void invert(Decoder& d) {
  if (d.type() == Type::pred) return void(d.emit_plain(invert_predicate, Type::pred, {{Type::pred}}));
  with_width(d, d.type(), [&]<class T>(T) { lanewise<T(T)>(d, [](T a) { return ~a; }).flow = Flow::bitwise; });
}

void shift_left(Decoder& d) {
  with_width(d, d.type(), [&]<class T>(T) {
    lanewise<T(T, u32)>(d, [](T a, u32 by) { return (a << (by % kBits<T>)) & -static_cast<T>(by < kBits<T>); }).flow =
        Flow::bitwise;
  });
}

void shift_right(Decoder& d) {
  with_integer(d, [&]<class T>(T) {
    lanewise<T(T, u32)>(d, [](T a, u32 by) {
      if constexpr (std::is_signed_v<T>)
        return a >> std::min(by, kBits<T> - 1);
      else
        return (a >> (by % kBits<T>)) & -static_cast<T>(by < kBits<T>);
    }).flow = Flow::bitwise;
  });
}

void funnel_shift(Decoder& d) {
  const bool left = d.take_one({"r", "l"}) == 1;
  d.mode.saturate = d.take_one({"wrap", "clamp"}) == 1;
  static constexpr auto kAmount = [](Mode mode, u32 by) { return mode.saturate ? std::min(by, 32U) : by % 32; };
  if (left) {
    lanewise<u32(u32, u32, u32)>(d, [](Mode m, u32 low, u64 high, u32 by) {
      return ((high << 32 | low) << kAmount(m, by)) >> 32;
    }).flow = Flow::bitwise;
  } else {
    lanewise<u32(u32, u32, u32)>(d, [](Mode m, u32 low, u64 high, u32 by) {
      return (high << 32 | low) >> kAmount(m, by);
    }).flow = Flow::bitwise;
  }
}

template <class T>
T low_bits(u32 count) {
  return count >= kBits<T> ? ~T{0} : (T{1} << count) - 1;
}

template <class T>
T extract_field(T value, u32 position, u32 length) {
  using U = std::make_unsigned_t<T>;
  position &= 0xFF;
  length &= 0xFF;
  if (length == 0) return 0;
  const u32 available = position >= kBits<T> ? 0 : std::min(length, kBits<T> - position);
  const U field = available == 0 ? 0 : (static_cast<U>(value) >> position) & low_bits<U>(available);
  const bool negative = std::is_signed_v<T> && ((value >> std::min(position + length - 1, kBits<T> - 1)) & 1) != 0;
  return static_cast<T>(negative ? field | ~low_bits<U>(available) : field);
}

template <class T>
T insert_field(T field, T into, u32 position, u32 length) {
  position &= 0xFF;
  if (position >= kBits<T>) return into;
  const T mask = low_bits<T>(length & 0xFF) << position;
  return (into & ~mask) | ((field << position) & mask);
}

template <class T>
u32 find_top_bit(Mode mode, T value) {
  const auto magnitude = static_cast<std::make_unsigned_t<T>>(std::cmp_less(value, 0) ? ~value : value);
  if (magnitude == 0) return UINT32_MAX;
  const u32 zeros = std::countl_zero(magnitude);
  return mode.variant ? zeros : kBits<T> - 1 - zeros;
}

template <class T>
T reverse_bits(T value) {
  T reversed = 0;
  for (u32 i = 0; i < kBits<T>; ++i) reversed = reversed << 1 | ((value >> i) & 1);
  return reversed;
}

u32 find_nth_set(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && has_lane(mask, base) ? base : UINT32_MAX;
  const s32 step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if (has_lane(mask, position)) offset -= step;
    if (offset == 0) return position;
  }
  return UINT32_MAX;
}

/// The variant is 0 for the general form, else 1 + the position of its mode in f4e, b4e, rc8, ecl, ecr, rc16.
u32 permute_bytes(Mode mode, u32 low, u64 high, u32 selector) {
  static constexpr u16 kFixed[6][4] = {{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                       {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                       {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  if (mode.variant != 0) selector = kFixed[mode.variant - 1][selector % 4];
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    const u32 choice = selector >> (4 * i);
    const u32 byte = ((high << 32 | low) >> (8 * (choice % 8))) & 0xFF;
    result |= (choice & 8 ? (byte >> 7) * 0xFF : byte) << (8 * i);
  }
  return result;
}

u32 look_up_logic(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (u32 i = 0; i < 8; ++i) result |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c) & -((table >> i) & 1);
  return result;
}

template <class Visit>
void with_word(Decoder& d, Visit visit) {
  with_type<u32, u64>(d, d.type(), visit);
}

constexpr Opcode kBitOpcodes[] = {
    {"and", [](Decoder& d) { logic(d, [](auto a, auto b) { return a & b; }); }},
    {"or", [](Decoder& d) { logic(d, [](auto a, auto b) { return a | b; }); }},
    {"xor", [](Decoder& d) { logic(d, [](auto a, auto b) { return a ^ b; }); }},
    {"not", invert},
    {"cnot",
     [](Decoder& d) { with_integer(d, [&]<class T>(T) { lanewise<T(T), kScalar>(d, [](T a) { return a == 0; }); }); }},
    {"lop3",
     [](Decoder& d) {
       lanewise<u32(u32, u32, u32, u32), kScalar>(d, [](u32 a, u32 b, u32 c, u32 table) {
         return look_up_logic(a, b, c, table);
       }).flow = Flow::bitwise;
     }},
    {"shl", shift_left},
    {"shr", shift_right},
    {"shf", funnel_shift},
    {"popc",
     [](Decoder& d) { with_word(d, [&]<class T>(T) { lanewise<u32(T)>(d, [](T a) { return std::popcount(a); }); }); }},
    {"clz",
     [](Decoder& d) {
       with_word(d, [&]<class T>(T) { lanewise<u32(T), kScalar>(d, [](T a) { return std::countl_zero(a); }); });
     }},
    {"brev",
     [](Decoder& d) {
       with_word(d, [&]<class T>(T) { lanewise<T(T), kScalar>(d, [](T a) { return reverse_bits(a); }); });
     }},
    {"bfind",
     [](Decoder& d) {
       d.mode.variant = d.take("shiftamt");
       with_type<u32, s32, u64, s64>(d, d.type(), [&]<class T>(T) {
         lanewise<u32(T), kScalar>(d, [](Mode mode, T a) { return find_top_bit(mode, a); });
       });
     }},
    {"fns",
     [](Decoder& d) {
       lanewise<u32(u32, u32, s32), kScalar>(d, [](u32 mask, u32 base, s32 n) { return find_nth_set(mask, base, n); });
     }},
    {"bfe",
     [](Decoder& d) {
       with_type<u32, s32, u64, s64>(d, d.type(), [&]<class T>(T) {
         lanewise<T(T, u32, u32), kScalar>(d, [](T a, u32 at, u32 n) { return extract_field(a, at, n); }).flow =
             Flow::bitwise;
       });
     }},
    {"bfi",
     [](Decoder& d) {
       with_word(d, [&]<class T>(T) {
         lanewise<T(T, T, u32, u32), kScalar>(d, [](T a, T b, u32 at, u32 n) {
           return insert_field(a, b, at, n);
         }).flow = Flow::rearrange;
       });
     }},
    {"bmsk",
     [](Decoder& d) {
       d.mode.saturate = d.take_one({"wrap", "clamp"}) == 1;
       lanewise<u32(u32, u32), kScalar>(d, [](Mode mode, u32 at, u32 n) {
         if (!mode.saturate) return low_bits<u32>(n % 32) << (at % 32);
         return at >= 32 ? 0 : low_bits<u32>(n) << at;
       });
     }},
    {"prmt",
     [](Decoder& d) {
       const auto fixed = d.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
       d.mode.variant = fixed ? *fixed + 1 : 0;
       lanewise<u32(u32, u32, u32), kScalar>(d, [](Mode mode, u32 a, u32 b, u32 c) {
         return permute_bytes(mode, a, b, c);
       }).flow = Flow::rearrange;
     }},
};

}  // namespace

Slot emit_not(Decoder& decoder, Slot predicate) {
  const Slot inverse = decoder.temporary(Type::pred);
  decoder.emit(invert_predicate, {inverse}, {predicate});
  return inverse;
}

std::span<const Opcode> bit_opcodes() { return kBitOpcodes; }

}  // namespace cudalab::machine
