#include <algorithm>

#include "simulator/machine/instructions/lanewise.hpp"

namespace cudalab::machine {
namespace {

using ptx::Type;

template <class T>
struct Doubled;
template <>
struct Doubled<u16> {
  using type = u32;
};
template <>
struct Doubled<s16> {
  using type = s32;
};
template <>
struct Doubled<u32> {
  using type = u64;
};
template <>
struct Doubled<s32> {
  using type = s64;
};
template <>
struct Doubled<u64> {
  using type = unsigned __int128;
};
template <>
struct Doubled<s64> {
  using type = __int128;
};

template <class T>
using Wide = typename Doubled<T>::type;

constexpr auto kWideProduct = []<class T>(T a, T b) { return static_cast<Wide<T>>(Wide<T>{a} * b); };
constexpr auto kHighProduct = []<class T>(T a, T b) { return static_cast<T>(kWideProduct(a, b) >> (8 * sizeof(T))); };
constexpr auto kLowProduct = [](auto a, auto b) { return a * b; };

s32 saturated(s64 value) { return static_cast<s32>(std::clamp<s64>(value, INT32_MIN, INT32_MAX)); }

template <class Operation>
void binary_of_width(Decoder& d, Operation operation) {
  with_width(d, d.type(), [&]<class T>(T) { lanewise<T(T, T)>(d, operation); });
}

template <Speed S = Speed::vector, class Operation>
void binary(Decoder& d, Operation operation) {
  with_integer(d, [&]<class T>(T) { lanewise<T(T, T), S>(d, operation); });
}

/// a + b + carry, as add.cc, addc and their kin. A subtraction adds the complement, so its flag means "no borrow".
void add_with_carry(Decoder& d, Slot a, Slot b, bool reads_carry, bool subtracts) {
  if (ptx::bytes_of(d.type()) < 4) d.refuse();
  d.mode.variant = subtracts;
  const Slot carry = reads_carry ? d.carry_flag() : d.constant(subtracts, Type::u32);
  with_width(d, d.type(), [&]<class T>(T) {
    static constexpr auto kSum = [](Mode mode, T x, T y, u32 c) {
      return Wide<T>{x} + (mode.variant ? ~y : y) + (c & 1);
    };
    const Slot sum = d.temporary(d.type());
    d.emit(handler_of<T(T, T, u32), Speed::scalar>(kSum), {sum}, {a, b, carry});
    if (d.take("cc")) {
      const auto carry_out = [](Mode mode, T x, T y, u32 c) { return kSum(mode, x, y, c) >> (8 * sizeof(T)); };
      d.emit(handler_of<u32(T, T, u32), Speed::scalar>(carry_out), {d.carry_flag()}, {a, b, carry});
    }
    emit_copy(d, d.destination(0, d.type()), d.type(), sum, d.type());
  });
}

void add_operands_with_carry(Decoder& d, bool reads_carry, bool subtracts) {
  const Slot a = d.source(1, d.type());
  add_with_carry(d, a, d.source(2, d.type()), reads_carry, subtracts);
}

void multiply_add_with_carry(Decoder& d, bool reads_carry) {
  const Slot product = d.temporary(d.type());
  const bool high = d.take_one({"lo", "hi"}) == 1;
  with_type<u32, s32, u64, s64>(d, d.type(), [&]<class T>(T) {
    d.emit(high ? handler_of<T(T, T), Speed::scalar>(kHighProduct) : handler_of<T(T, T), Speed::scalar>(kLowProduct),
           {product}, {d.source(1, d.type()), d.source(2, d.type())});
  });
  add_with_carry(d, product, d.source(3, d.type()), reads_carry, false);
}

bool writes_carry(const Decoder& d) { return std::ranges::count(d.statement().modifiers, "cc") > 0; }

template <class Operation>
void add_or_subtract(Decoder& d, bool subtracts, Operation operation) {
  if (writes_carry(d)) return add_operands_with_carry(d, false, subtracts);
  if (d.type() == Type::s32 && d.take("sat")) {
    lanewise<s32(s32, s32), Speed::scalar>(d, [](s64 a, s64 b) { return saturated(Operation{}(a, b)); });
  } else {
    binary_of_width(d, operation);
  }
}

void multiply(Decoder& d) {
  if (d.take("lo")) {
    return with_width(d, d.type(), [&]<class T>(T) { lanewise<T(T, T)>(d, kLowProduct).flow = Flow::product; });
  }
  if (d.take_one({"hi", "wide"}) == 0) return binary(d, kHighProduct);
  with_type<u16, s16, u32, s32>(d, d.type(),
                                [&]<class T>(T) { lanewise<Wide<T>(T, T)>(d, kWideProduct).flow = Flow::product; });
}

void multiply_add(Decoder& d) {
  if (writes_carry(d)) return multiply_add_with_carry(d, false);
  if (d.take("lo")) {
    with_width(d, d.type(), [&]<class T>(T) {
      lanewise<T(T, T, T)>(d, [](T a, T b, T c) { return a * b + c; }).flow = Flow::product;
    });
  } else if (d.take_one({"hi", "wide"}) == 1) {
    with_type<u16, s16, u32, s32>(d, d.type(), [&]<class T>(T) {
      lanewise<Wide<T>(T, T, Wide<T>)>(d, [](T a, T b, Wide<T> c) { return kWideProduct(a, b) + c; });
    });
  } else if (d.type() == Type::s32 && d.take("sat")) {
    lanewise<s32(s32, s32, s32), Speed::scalar>(d,
                                                [](s32 a, s32 b, s64 c) { return saturated(kHighProduct(a, b) + c); });
  } else {
    with_integer(d, [&]<class T>(T) {
      lanewise<T(T, T, T), Speed::scalar>(d, [](T a, T b, T c) { return kHighProduct(a, b) + c; });
    });
  }
}

template <class T>
T product24(Mode mode, T a, T b) {
  const auto low24 = [](T value) { return s64{static_cast<T>(static_cast<u32>(value) << 8) >> 8}; };
  return static_cast<T>((low24(a) * low24(b)) >> (mode.variant * 16));
}

void multiply24(Decoder& d, bool adds) {
  d.mode.variant = d.take_one({"lo", "hi"});
  d.mode.saturate = adds && d.type() == Type::s32 && d.take("sat");
  with_type<u32, s32>(d, d.type(), [&]<class T>(T) {
    if (!adds)
      return void(lanewise<T(T, T), Speed::scalar>(d, [](Mode mode, T a, T b) { return product24(mode, a, b); }));
    lanewise<T(T, T, T), Speed::scalar>(d, [](Mode mode, T a, T b, T c) {
      const s64 sum = s64{product24(mode, a, b)} + c;
      return mode.saturate ? saturated(sum) : sum;
    });
  });
}

/// The hardware does not trap: dividing by zero gives all ones.
template <class T>
T quotient(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return static_cast<T>(std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 - a : a / b);
}

template <class T>
T remainder(T a, T b) {
  return static_cast<T>(b == 0 ? -1 : a - quotient(a, b) * b);
}

/// dp4a and dp2a. The variant holds which operands are signed, and the first byte of b to use.
template <unsigned Terms>
void dot_product(Decoder& d) {
  const unsigned first_byte = Terms == 2 ? 2 * d.take_one({"lo", "hi"}) : 0;
  d.mode.variant = ptx::is_signed(d.type(0)) | ptx::is_signed(d.type(1)) << 1 | first_byte << 2;
  lanewise<u32(u32, u32, u32), Speed::scalar>(d, [](Mode mode, u32 a, u32 b, u32 sum) {
    const auto field = [](u32 word, unsigned index, unsigned bits, bool is_signed) {
      const u32 top = word << (32 - bits * (index + 1));
      return is_signed ? static_cast<u32>(static_cast<s32>(top) >> (32 - bits)) : top >> (32 - bits);
    };
    for (unsigned i = 0; i < Terms; ++i) {
      sum += field(a, i, 32 / Terms, mode.variant & 1) * field(b, i + (mode.variant >> 2), 8, mode.variant & 2);
    }
    return sum;
  });
}

constexpr Opcode kIntegerOpcodes[] = {
    {"add", [](Decoder& d) { add_or_subtract(d, false, [](auto a, auto b) { return a + b; }); }},
    {"sub", [](Decoder& d) { add_or_subtract(d, true, [](auto a, auto b) { return a - b; }); }},
    {"addc", [](Decoder& d) { add_operands_with_carry(d, true, false); }},
    {"subc", [](Decoder& d) { add_operands_with_carry(d, true, true); }},
    {"mul", multiply},
    {"mad", multiply_add},
    {"madc", [](Decoder& d) { multiply_add_with_carry(d, true); }},
    {"mul24", [](Decoder& d) { multiply24(d, false); }},
    {"mad24", [](Decoder& d) { multiply24(d, true); }},
    {"div", [](Decoder& d) { binary<Speed::scalar>(d, [](auto a, auto b) { return quotient(a, b); }); }},
    {"rem", [](Decoder& d) { binary<Speed::scalar>(d, [](auto a, auto b) { return remainder(a, b); }); }},
    {"min", [](Decoder& d) { binary(d, [](auto a, auto b) { return a < b ? a : b; }); }},
    {"max", [](Decoder& d) { binary(d, [](auto a, auto b) { return a > b ? a : b; }); }},
    {"neg",
     [](Decoder& d) { with_width(d, d.type(), [&]<class T>(T) { lanewise<T(T)>(d, [](T a) { return 0 - a; }); }); }},
    {"abs",
     [](Decoder& d) {
       with_type<s16, s32, s64>(d, d.type(),
                                [&]<class T>(T) { lanewise<T(T)>(d, [](T a) { return a < 0 ? -a : a; }); });
     }},
    {"sad",
     [](Decoder& d) {
       with_integer(d, [&]<class T>(T) {
         lanewise<T(T, T, T), Speed::scalar>(d, [](T a, T b, T c) { return c + (a < b ? b - a : a - b); });
       });
     }},
    {"dp4a", dot_product<4>},
    {"dp2a", dot_product<2>},
};

}  // namespace

std::span<const Opcode> integer_opcodes() { return kIntegerOpcodes; }

}  // namespace cudalab::machine
