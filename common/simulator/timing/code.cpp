#include "simulator/timing/code.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "simulator/ptx/operands.hpp"
#include "simulator/timing/lowering.hpp"
#include "simulator/timing/scheduling.hpp"

namespace cudalab::timing {
namespace {

/// In machine instructions.
constexpr std::size_t kLongestPredicated = 10;
constexpr std::size_t kLongestUnrolled = 32;

/// A spilled register is stored once and loaded once, for each pass through the code.
constexpr unsigned kAccessesPerSpill = 2;

std::size_t count_instructions(std::span<const Op> ops) {
  return ops.size() - std::ranges::count(ops, Unit::none, &Op::unit);
}

/// Cuts a function into sections.
class Sectioning {
 public:
  Sectioning(const ptx::Body& body, int capability)
      : statements_(body.statements), ops_(lower(body, capability)), jumps_to_(statements_.size()) {
    for (std::uint32_t at = 0; at < statements_.size(); ++at) {
      if (statements_[at].opcode != "bra" && statements_[at].opcode != "brx") continue;
      for (const ptx::Operand& operand : statements_[at].operands) {
        if (operand.kind == ptx::Operand::label) jumps_to_[operand.index].push_back(at);
        for (const ptx::Operand& item : operand.items) {
          if (item.kind == ptx::Operand::label) jumps_to_[item.index].push_back(at);
        }
      }
    }
  }

  std::size_t size() const { return statements_.size(); }
  std::vector<Op>& ops(std::size_t at) { return ops_[at]; }

  /// The statement after the section that starts at `first`.
  std::uint32_t end_of_section(std::uint32_t first) {
    std::uint32_t at = first;
    do {
      if (const std::uint32_t join = end_of_predicated(at)) {
        predicate(at, join);
        if (std::ranges::any_of(jumps_to_[join], [&](std::uint32_t from) { return from < at || from >= join; }))
          return join;
        at = join - 1;
        jumps_to_[join].clear();
      } else if (transfers(at)) {
        if (statements_[at].opcode == "bra" && statements_[target(at)].opcode == "ret" && !statements_[at].inserted)
          ops_[at][0].unit = Unit::exit;
        return at + 1;
      }
      ++at;
    } while (at < size() && jumps_to_[at].empty());
    return at;
  }

  /// Marks the overhead of a loop that is one small section and has a counter. False for any other section.
  bool find_loop_overhead(std::uint32_t first, std::uint32_t end) {
    const ptx::Statement& branch = statements_[end - 1];
    if (branch.opcode != "bra" || !branch.guard || target(end - 1) != first || statements_[first].rolled) return false;
    std::size_t instructions = 0;
    for (std::uint32_t at = first; at < end; ++at) instructions += count_instructions(ops_[at]);
    const auto setter = [&](const ptx::Operand& operand) {
      std::uint32_t found = end;
      for (std::uint32_t at = first; at < end && operand.kind == ptx::Operand::reg; ++at)
        visit_outputs(statements_[at], [&](Register index) { found = index == operand.index ? at : found; });
      return found;
    };
    const auto is_counter = [&](std::uint32_t at) {
      if (at == end || statements_[at].opcode != "add") return false;
      const std::vector<ptx::Operand>& operands = statements_[at].operands;
      return operands[1].index == operands[0].index && operands[2].kind == ptx::Operand::literal &&
             !is_float(type_of(statements_[at]));
    };
    const std::uint32_t test = setter(*branch.guard);
    if (instructions > kLongestUnrolled || test == end || statements_[test].opcode != "setp" ||
        !is_counter(setter(statements_[test].operands[1])) || setter(statements_[test].operands[2]) != end) {
      return false;
    }
    for (std::uint32_t at = first; at < end; ++at) {
      if (at != test && at != end - 1 && !is_counter(at)) continue;
      for (Op& op : ops_[at]) op.traits |= Op::steps_loop;
    }
    return true;
  }

 private:
  std::uint32_t target(std::uint32_t at) const { return statements_[at].operands[0].index; }

  bool transfers(std::uint32_t at) const {
    return ptx::is_one_of(statements_[at].opcode, {"bra", "brx", "call", "ret", "exit"}) || is_barrier(statements_[at]);
  }

  /// Where the paths of a branch join again, if they are so short that ptxas runs them all under predicates; else 0.
  std::uint32_t end_of_predicated(std::uint32_t branch) const {
    if (statements_[branch].opcode != "bra" || !statements_[branch].guard || target(branch) <= branch) return 0;
    std::uint32_t join = target(branch);
    std::size_t instructions = 0;
    for (std::uint32_t at = branch + 1; at < join; ++at) {
      if (std::ranges::any_of(jumps_to_[at], [&](std::uint32_t from) { return from < branch || from >= at; })) return 0;
      if (statements_[at].opcode == "bra" && target(at) > at) {
        join = std::max(join, target(at));
        continue;
      }
      instructions += count_instructions(ops_[at]);
      const bool loops = ops_[at][0].space != ptx::Space::global && ops_[at][0].has(Op::retries);
      if (transfers(at) || loops || ops_[at][0].unit == Unit::tensor || ops_[at][0].unit == Unit::shuffle ||
          instructions > kLongestPredicated)
        return 0;
    }
    return statements_[join].opcode == "ret" ? 0 : join;
  }

  void predicate(std::uint32_t branch, std::uint32_t join) {
    for (std::uint32_t at = branch; at < join; ++at) {
      Op& op = ops_[at][0];
      if (statements_[at].opcode == "bra") op = {};
      if (op.is_access()) op.read(statements_[branch].guard->index);
    }
  }

  const std::vector<ptx::Statement>& statements_;
  std::vector<std::vector<Op>> ops_;
  std::vector<std::vector<std::uint32_t>> jumps_to_;
};

/// Spreads the accesses evenly, since the machine code does not say where they are.
void add_spills(FunctionCode& code, unsigned spilled_bytes) {
  std::size_t total = 0;
  for (const Section& section : code.sections) total += section.ops.size();
  std::size_t owed = 0;
  for (Section& section : code.sections) {
    owed += section.ops.size() * kAccessesPerSpill * (spilled_bytes / 4);
    const Op spill{.unit = Unit::store, .space = ptx::Space::local, .bytes = 4, .pc = section.first_pc};
    for (; owed >= total; owed -= total) section.ops.push_back(spill);
  }
}

}  // namespace

unsigned KernelCode::spilled_bytes() const {
  if (!kernel_.entry.calls.empty()) return 0;  // the frame then holds much else
  return resources_.local_bytes - std::min(resources_.local_bytes, kernel_.entry.local_bytes);
}

FunctionCode& KernelCode::function(const machine::Function& function) {
  const auto [entry, is_new] = functions_.try_emplace(&function);
  FunctionCode& code = entry->second;
  if (!is_new) return code;
  code.places.resize(function.code.size());
  if (!function.problems.empty() && function.pc_of_statement.empty()) return code;
  const ptx::Body body = ptx::parse_body(kernel_.program.module(), *function.definition);
  const auto pc_of = [&](std::size_t at) {
    return at < body.statements.size() ? function.pc_of_statement[at]
                                       : static_cast<std::uint32_t>(function.code.size());
  };
  std::map<Register, Register> numbers;  // dense, and apart from those of the kernel's other functions
  const auto renumber = [&](Register& index) {
    const auto [number, is_first] = numbers.try_emplace(index, registers_);
    registers_ += is_first;
    index = number->second;
  };
  Sectioning sectioning(body, capability_);
  for (std::uint32_t first = 0, end = 0; first < sectioning.size(); first = end) {
    end = sectioning.end_of_section(first);
    Section& section = code.sections.emplace_back();
    section.first_pc = pc_of(first);
    section.end_pc = pc_of(end);
    section.unrolls = sectioning.find_loop_overhead(first, end);
    for (std::uint32_t at = first; at < end; ++at) {
      FunctionCode::Place place{&section, kNoRequest, static_cast<std::uint32_t>(section.ops.size())};
      for (Op op : sectioning.ops(at)) {
        op.pc = pc_of(at + 1) - 1;
        if (op.is_access()) place.op = static_cast<std::uint32_t>(section.ops.size());
        if ((op.is_access() && op.space != ptx::Space::local) || op.unit == Unit::signal)
          place.request = op.request = section.requests++;
        std::for_each_n(op.in.begin(), op.inputs, renumber);
        std::for_each_n(op.out.begin(), op.outputs, renumber);
        section.ops.push_back(op);
      }
      std::fill(code.places.begin() + pc_of(at), code.places.begin() + pc_of(at + 1), place);
    }
  }
  add_spills(code, spilled_bytes());
  return code;
}

const std::vector<Op>& KernelCode::schedule(Section& section, bool unrolled) {
  std::vector<Op>& result = unrolled ? section.unrolled : section.scheduled;
  if (!result.empty()) return result;
  std::vector<Op> straight;
  const auto flush = [&] {
    std::ranges::copy(schedule_ops(std::exchange(straight, {}), resources_.registers, registers_),
                      std::back_inserter(result));
  };
  for (unsigned round = 0, rounds = unrolled ? kUnrolling : 1; round < rounds; ++round) {
    for (Op op : section.ops) {
      if (op.has(Op::steps_loop) && round + 1 < rounds) continue;
      if (op.request != kNoRequest) op.request += round * section.requests;
      straight.push_back(op);
      if (op.has(Op::skips_slow_path) || op.unit >= Unit::grid_wait) flush();
    }
  }
  flush();
  return result;
}

}  // namespace cudalab::timing
