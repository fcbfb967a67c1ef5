// ptxas's choice of instructions, as seen in the machine code of small kernels for compute capability 9.0.

#include "simulator/timing/lowering.hpp"

#include <bit>
#include <set>
#include <utility>

#include "simulator/ptx/operands.hpp"

namespace cudalab::timing {
namespace {

using ptx::has_modifier;
using ptx::is_one_of;
using ptx::Operand;
using ptx::Statement;
using ptx::Type;

/// A letter for each instruction. A capital one is not in the chain that leads to the result. A `b` is the jump
/// over a slow path for unusual values.
using Pattern = std::string_view;

Unit unit_of(char letter) {
  constexpr std::string_view kLetters = "-fdiamwtxcs";  // in the order of Unit
  return (letter | 0x20) == 'b' ? Unit::branch : static_cast<Unit>(kLetters.find(static_cast<char>(letter | 0x20)));
}

Pattern float_pattern(const Statement& statement) {
  const std::string_view opcode = statement.opcode;
  const bool rough = has_modifier(statement, {"approx", "full"});
  if (type_of(statement) == Type::f64) {
    if (opcode == "div") return "AAIxddddddddfiAbA";
    if (is_one_of(opcode, {"sqrt", "rcp", "rsqrt"}))
      return rough && has_modifier(statement, {"ftz"}) ? "x" : "AAIxdddddddDDDBA";
    if (opcode == "selp") return "Ii";
    return is_one_of(opcode, {"min", "max"}) ? "dIi" : "d";
  }
  if (is_one_of(opcode, {"add", "sub", "mul", "fma", "mad", "neg", "abs"})) return "f";
  if (is_one_of(opcode, {"sin", "cos"})) return "fx";
  if (opcode == "div") return !rough ? "AxXfffffBA" : has_modifier(statement, {"ftz"}) ? "xf" : "ifFxf";
  if (!is_one_of(opcode, {"sqrt", "rcp", "rsqrt", "ex2", "lg2", "tanh"})) return "i";
  return !rough ? "AaiXbfFffA" : has_modifier(statement, {"ftz"}) || opcode == "tanh" ? "x" : "ifxf";
}

Pattern division_pattern(const Statement& statement) {
  const bool wide = bytes_of(type_of(statement)) == 8;
  if (statement.operands.back().kind == Operand::literal) {
    if (std::has_single_bit(statement.operands.back().number.bits)) return is_signed(type_of(statement)) ? "iai" : "i";
    return wide ? "wwWWaAiI" : statement.opcode == "rem" ? "wim" : "wi";
  }
  if (wide) return "xxaxwWmwWmwWawWmwWaAwWmwWaAwWmaAiIaAiIiIaAiIiIiIiIAAAA";
  return is_signed(type_of(statement)) ? "iIIxxaxAIIAmAwwmiaAIiaai" : "xxAIaxAmwwamiaiai";
}

Pattern integer_pattern(const Statement& statement) {
  const std::string_view opcode = statement.opcode;
  const bool wide = bytes_of(type_of(statement)) == 8;
  if (is_one_of(opcode, {"div", "rem"})) return division_pattern(statement);
  if (is_one_of(opcode, {"mul", "mad", "madc", "mul24", "mad24", "dp4a", "dp2a"})) {
    if (wide) return has_modifier(statement, {"hi"}) ? "wwWwaA" : "Mmwa";
    return has_modifier(statement, {"hi", "wide"}) ? "w" : "m";
  }
  if (is_one_of(opcode, {"add", "sub", "neg", "addc", "subc"})) return wide ? "ia" : "a";
  if (is_one_of(opcode, {"popc", "brev", "bfind"})) return wide ? "Xxa" : "x";
  if (opcode == "clz") return wide ? "iixa" : "xa";
  if (is_one_of(opcode, {"bfe", "bfi"})) return "ii";
  if (!wide) return opcode == "shl" ? "a" : "i";
  const Operand& last = statement.operands.back();
  if (opcode == "shr" && last.kind == Operand::literal && last.number.bits >= 32)
    return last.number.bits == 32 ? "-" : "i";
  return is_one_of(opcode, {"min", "max"}) ? "iiIi" : opcode == "setp" ? "ii" : "Ii";
}

Pattern conversion_pattern(const Statement& statement, int capability) {
  const Type to = type_of(statement);
  const Type from = type_of(statement, 1);
  if (to == Type::f64 || from == Type::f64) return "Dx";
  if (is_half(to) || is_half(from)) return "i";
  if (to == Type::f32 && from == Type::f32) return has_modifier(statement, {"rni", "rzi", "rmi", "rpi"}) ? "x" : "f";
  if (to == Type::f32 && bytes_of(from) == 4 && capability > 80) return "i";
  if (is_float(to) || is_float(from)) return "x";
  return is_signed(from) && bytes_of(to) > bytes_of(from) ? "i" : "-";
}

/// Whether one machine instruction does the work of both.
bool fuses(const Statement& first, const Statement& second) {
  const auto pair = [&](std::initializer_list<std::string_view> firsts,
                        std::initializer_list<std::string_view> seconds) {
    return is_one_of(first.opcode, firsts) && is_one_of(second.opcode, seconds);
  };
  const Type type = type_of(second);
  if (type == Type::pred) return pair({"and", "or", "xor", "not"}, {"and", "or", "xor", "not"});
  if (is_float(type_of(first))) {
    return pair({"mul"}, {"add", "sub"}) && !has_modifier(first, {"rn"}) && !has_modifier(second, {"rn"});
  }
  if (pair({"mul", "shl"}, {"add", "sub"})) return first.opcode == "mul" || first.operands[2].kind == Operand::literal;
  return pair({"add", "sub", "neg"}, {"add", "sub"}) || pair({"and", "or", "xor", "not"}, {"and", "or", "xor"});
}

class Lowering {
 public:
  Lowering(const ptx::Body& body, int capability)
      : body_(body),
        capability_(capability),
        setters_(body.registers.size()),
        readers_(body.registers.size()),
        varies_(body.registers.size()),
        patterns_(body.statements.size()) {
    for (std::uint32_t at = 0; at < body.statements.size(); ++at) {
      visit_outputs(body.statements[at], [&](Register index) { setters_[index].push_back(at); });
      visit_inputs(body.statements[at], [&](Register index) { readers_[index].push_back(at); });
    }
    find_varying();
  }

  std::vector<std::vector<Op>> run() {
    for (std::uint32_t at = 0; at < patterns_.size(); ++at) {
      patterns_[at] = pattern_of(at);
      if (!patterns_[at].empty()) absorb_an_input(at);
    }
    std::vector<std::vector<Op>> ops;
    ops.reserve(patterns_.size());
    for (std::uint32_t at = 0; at < patterns_.size(); ++at) ops.push_back(expand(at));
    return ops;
  }

 private:
  /// Marks the registers that may differ between the threads of a warp.
  void find_varying() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Statement& statement : body_.statements) {
        const ptx::Space space = space_of(statement);
        bool varies = is_one_of(statement.opcode, {"atom", "shfl", "wmma", "ldmatrix"}) ||
                      (statement.opcode == "ld" && (space == ptx::Space::generic || space == ptx::Space::local));
        for (const Operand& operand : statement.operands)
          varies |= operand.name == "%tid" || operand.name.starts_with("%lane");
        visit_inputs(statement, [&](Register index) { varies |= varies_[index]; });
        visit_outputs(statement, [&](Register index) {
          if (varies && !varies_[index]) varies_[index] = changed = true;
        });
      }
    }
  }

  /// Empty for an access or for control.
  Pattern pattern_of(std::uint32_t at) {
    const Statement& statement = body_.statements[at];
    const std::string_view opcode = statement.opcode;
    if (statement.inserted || statement.merged_into != 0 || opcode == "cvta") return "-";
    if (is_matrix_or_async(statement) || (opcode == "griddepcontrol" && has_modifier(statement, {"wait"}))) return "";
    if (is_one_of(opcode, {"prefetch", "prefetchu", "applypriority", "discard"}) ||
        has_modifier(statement, {"proxy", "mbarrier_init"}))
      return "i";
    if (const Operand* address = address_of(statement)) {
      const ptx::Space space = space_of(statement);
      // An instruction can take a parameter, or a constant at a fixed address, as its operand.
      if (space == ptx::Space::param || (space == ptx::Space::constant && address->kind != Operand::reg)) return "-";
      return space == ptx::Space::constant && !varies_[address->index] ? "a" : "";  // a load for the whole warp
    }
    if (is_barrier(statement) || is_one_of(opcode, {"bra", "brx", "call", "ret", "exit", "membar", "fence"})) return "";
    if (!sets_first_operand(statement) || statement.operands.size() < 2) return "i";
    const Operand& source = statement.operands[1];
    if (opcode == "mov") {
      const bool is_coordinate = is_one_of(source.name, {"%tid", "%ctaid", "%laneid"});
      return is_coordinate && coordinates_.emplace(source.name, source.component).second ? "c" : "-";
    }
    if (is_one_of(opcode, {"shfl", "match", "redux", "movmatrix"})) return "s";
    if (opcode == "cvt") return conversion_pattern(statement, capability_);
    if (is_float(type_of(statement))) {
      return is_one_of(opcode, {"neg", "abs"}) ? "-" : float_pattern(statement);  // an operand's modifiers
    }
    if (is_half_of_wide_product(at) || is_scaled_index(statement)) return "-";
    return integer_pattern(statement);
  }

  /// One instruction gives both halves of a product.
  bool is_half_of_wide_product(std::uint32_t at) const {
    const Statement& low = body_.statements[at];
    if (low.opcode != "mul" || !has_modifier(low, {"lo"}) || low.operands.size() < 3) return false;
    const auto factors = [](const Statement& product) {
      const auto key = [](const Operand& one) { return std::pair(one.index, one.number.bits); };
      return std::set{key(product.operands[1]), key(product.operands[2])};
    };
    const Operand& factor = low.operands[low.operands[1].kind == Operand::reg ? 1 : 2];
    return factor.kind == Operand::reg && std::ranges::any_of(readers_[factor.index], [&](std::uint32_t other) {
             const Statement& high = body_.statements[other];
             return high.opcode == "mul" && has_modifier(high, {"hi"}) && factors(high) == factors(low);
           });
  }

  /// Each addition to such a product becomes a wide multiply-add.
  bool is_scaled_index(const Statement& statement) const {
    return statement.opcode == "mul" && has_modifier(statement, {"wide"}) &&
           std::ranges::all_of(readers_[statement.operands[0].index],
                               [&](std::uint32_t reader) { return body_.statements[reader].opcode == "add"; });
  }

  void absorb_an_input(std::uint32_t at) {
    const Statement& statement = body_.statements[at];
    bool absorbed = patterns_[at] == "-";
    visit_inputs(statement, [&](Register index) {
      if (absorbed || setters_[index].size() != 1 || setters_[index][0] >= at) return;
      const std::uint32_t from = setters_[index][0];
      const Statement& first = body_.statements[from];
      const bool is_free = readers_[index].size() == 1 && !patterns_[from].empty() && patterns_[from] != "-" &&
                           !fused_.contains(from) && in_one_block(from, at);
      if (is_scaled_index(first)) {
        patterns_[at] = "w";
      } else if (is_free && first.opcode == "setp" && type_of(statement) == Type::pred &&
                 is_one_of(statement.opcode, {"and", "or"})) {
        patterns_[at] = "-";
      } else if (is_free && fuses(first, statement)) {
        const Pattern product = std::exchange(patterns_[from], "-");
        if (first.opcode == "mul") patterns_[at] = product;
        if (first.opcode != "mul" && product.size() == 1) patterns_[at] = "i";
      } else {
        return;
      }
      absorbed = fused_.insert(at).second;
    });
  }

  bool in_one_block(std::uint32_t from, std::uint32_t to) const {
    return std::none_of(&body_.statements[from] + 1, &body_.statements[to] + 1,
                        [](const Statement& statement) { return statement.starts_block; });
  }

  void describe_access(const Statement& statement, Op& op) const {
    op.unit = is_one_of(statement.opcode, {"st", "sust"})    ? Unit::store
              : is_one_of(statement.opcode, {"atom", "red"}) ? Unit::atomic
                                                             : Unit::load;
    op.space = space_of(statement);
    op.bytes = static_cast<std::uint8_t>(std::max<unsigned>(statement.merged_bytes, access_bytes(statement)));
    if (has_modifier(statement, {"nc", "const"})) op.traits |= Op::read_only;
    if (has_modifier(statement, {"cg", "cv", "volatile", "relaxed", "acquire"})) op.traits |= Op::uncached;
    if (op.unit != Unit::atomic) return;
    const Operand& address = *address_of(statement);
    const Operand& value = statement.operands.back();
    const bool swaps = has_modifier(statement, {"cas", "exch"});
    if (is_float(type_of(statement))) {
      op.traits |= Op::retries | Op::adds_floats;
    } else if (!swaps && op.bytes == 8) {
      op.traits |= Op::retries;
    }
    if (swaps || op.has(Op::adds_floats) || has_modifier(statement, {"inc", "dec"})) return;
    const bool same_value = value.kind != Operand::reg || !varies_[value.index];
    if ((address.kind != Operand::reg || !varies_[address.index]) && (same_value || capability_ >= 80))
      op.traits |= Op::combined;
    const bool unused = op.outputs == 0 || readers_[op.out[0]].empty();
    if (unused && capability_ >= 80 && value.kind == Operand::literal && value.number.bits == 1)
      op.traits |= Op::counts;
  }

  static Unit control_unit(const Statement& statement) {
    if (is_barrier(statement)) return Unit::barrier;
    if (statement.opcode == "griddepcontrol") return Unit::grid_wait;
    if (is_one_of(statement.opcode, {"membar", "fence"}))
      return has_modifier(statement, {"cta"}) ? Unit::shuffle : Unit::fence;
    return is_one_of(statement.opcode, {"ret", "exit"}) ? Unit::exit : Unit::branch;
  }

  std::vector<Op> expand(std::uint32_t at) const {
    const Statement& statement = body_.statements[at];
    if (is_matrix_or_async(statement)) return lower_matrix_or_async(statement);
    Op whole;
    visit_inputs(statement, [&](Register index) { whole.read(index); });
    visit_outputs(statement, [&](Register index) {
      if (whole.outputs < whole.out.size()) whole.out[whole.outputs++] = index;
    });
    if (statement.merged_into != 0) {
      visit_outputs(body_.statements[at - statement.merged_into], [&](Register index) { whole.read(index); });
    }
    const Pattern pattern = patterns_[at];
    if (pattern.empty()) {
      address_of(statement) != nullptr ? describe_access(statement, whole) : void(whole.unit = control_unit(statement));
      const bool releases =
          whole.is_access() && has_modifier(statement, {"release", "acq_rel"}) && !has_modifier(statement, {"cta"});
      if (releases) return {{.unit = Unit::fence}, whole};
      return {whole};
    }
    std::vector<Op> ops;
    for (const char letter : pattern) {
      Op& op = ops.emplace_back(letter >= 'a' || letter == '-' ? whole : Op{});
      op.unit = unit_of(letter);
      if (op.unit == Unit::branch) op.traits = Op::skips_slow_path, op.outputs = 0;
      if (op.outputs > 0) whole.read(op.out[0]);
      const bool fused = is_one_of(statement.opcode, {"fma", "mad"}) || fused_.contains(at) || pattern.size() > 1;
      if ((letter == 'f' || letter == 'd') && statement.opcode != "setp") op.flops = fused ? 2 : 1;
    }
    return ops;
  }

  const ptx::Body& body_;
  int capability_;
  std::vector<std::vector<std::uint32_t>> setters_;
  std::vector<std::vector<std::uint32_t>> readers_;
  std::vector<bool> varies_;
  std::vector<Pattern> patterns_;
  std::set<std::uint32_t> fused_;
  std::set<std::pair<std::string_view, std::string_view>> coordinates_;
};

}  // namespace

std::vector<std::vector<Op>> lower(const ptx::Body& body, int capability) { return Lowering(body, capability).run(); }

}  // namespace cudalab::timing
