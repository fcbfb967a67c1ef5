#include <cmath>

#include "simulator/machine/instructions/rounding.hpp"

namespace cudalab::machine {
namespace {

template <std::size_t>
using Word = u32;

double widened(Mode mode, u32 bits) { return from_half(mode.flush ? flushed_half(bits) : bits); }

u32 narrowed(Mode mode, double value) {
  if (mode.saturate) value = clamped_to_unit(value);
  // As in single precision, a result is flushed if it would be too small even when rounded to full precision.
  constexpr double kRoundsToSmallestNormal = 0x1p-14 - 0x1p-26;
  return to_half(mode.flush && std::abs(value) < kRoundsToSmallestNormal ? std::copysign(0.0, value) : value);
}

/// Works in double, which holds sums and products of halves exactly. A lone half is the low one of a pair.
template <class Operation, std::size_t... I>
void emit_pairs(Decoder& d, std::index_sequence<I...>) {
  lanewise<u32(Word<I>...), Speed::scalar>(d, [](Mode mode, Word<I>... inputs) {
    const u32 low = narrowed(mode, Operation{}(widened(mode, inputs)...));
    return mode.variant ? narrowed(mode, Operation{}(widened(mode, inputs >> 16)...)) << 16 | low : low;
  });
}

template <std::size_t Inputs, class Operation>
void half_arithmetic(Decoder& d, Operation) {
  take_float_modifiers(d);
  d.take("approx");
  if (d.mode.rounding != kToNearest) d.refuse();
  d.mode.variant = d.type() == ptx::Type::f16x2;
  emit_pairs<Operation>(d, std::make_index_sequence<Inputs>{});
}

constexpr Opcode kHalfOpcodes[] = {
    {"add", [](Decoder& d) { half_arithmetic<2>(d, [](double a, double b) { return a + b; }); }},
    {"sub", [](Decoder& d) { half_arithmetic<2>(d, [](double a, double b) { return a - b; }); }},
    {"mul", [](Decoder& d) { half_arithmetic<2>(d, [](double a, double b) { return a * b; }); }},
    {"fma", [](Decoder& d) { half_arithmetic<3>(d, [](double a, double b, double c) { return a * b + c; }); }},
    {"neg", [](Decoder& d) { half_arithmetic<1>(d, [](double a) { return -a; }); }},
    {"abs", [](Decoder& d) { half_arithmetic<1>(d, [](double a) { return std::abs(a); }); }},
    {"ex2", [](Decoder& d) { half_arithmetic<1>(d, [](double a) { return std::exp2(a); }); }},
    {"tanh", [](Decoder& d) { half_arithmetic<1>(d, [](double a) { return std::tanh(a); }); }},
};

}  // namespace

std::span<const Opcode> half_opcodes() { return kHalfOpcodes; }

}  // namespace cudalab::machine
