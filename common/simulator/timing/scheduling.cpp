#include "simulator/timing/scheduling.hpp"

#include <algorithm>
#include <climits>
#include <set>
#include <span>
#include <unordered_map>

namespace cudalab::timing {
namespace {

/// How far an instruction may move up.
constexpr std::size_t kWindow = 400;
/// For addresses and the like, which loads cannot have.
constexpr int kSpareRegisters = 6;
constexpr int kFewestLoadedWords = 8;

/// What the compiler assumes. It knows neither the card nor what hits a cache.
int assumed_latency(const Op& op) {
  if (op.unit == Unit::none) return 0;
  if (op.unit == Unit::load || op.unit == Unit::atomic)
    return op.space == ptx::Space::global || op.space == ptx::Space::generic ? 300 : 30;
  return op.unit >= Unit::tensor && op.unit <= Unit::shuffle ? 20 : op.unit == Unit::fp64 ? 8 : 4;
}

std::span<Register> inputs_of(Op& op) { return {op.in.data(), op.inputs}; }
std::span<Register> outputs_of(Op& op) { return {op.out.data(), op.outputs}; }

/// Gives each value but a register's last a register of its own. Returns how many registers come in with a value.
int rename(std::vector<Op>& ops, Register& next_register) {
  std::unordered_map<Register, std::size_t> last_setter;
  for (std::size_t at = 0; at < ops.size(); ++at) {
    for (const Register output : outputs_of(ops[at])) last_setter[output] = at;
  }
  std::unordered_map<Register, Register> current;
  std::set<Register> live;
  for (std::size_t at = 0; at < ops.size(); ++at) {
    for (Register& input : inputs_of(ops[at])) {
      const auto renamed = current.find(input);
      renamed == current.end() ? void(live.insert(input)) : void(input = renamed->second);
    }
    for (Register& output : outputs_of(ops[at]))
      output = current[output] = last_setter[output] == at ? output : next_register++;
  }
  return static_cast<int>(live.size());
}

struct Node {
  struct Edge {
    std::size_t to;
    int latency;
  };

  std::vector<Edge> successors;
  std::vector<std::size_t> loads;  ///< whose values it uses, perhaps through Ops that are no instructions
  int words = 0;                   ///< the registers that a load holds until its value has been used
  int waiting_for = 0;
  int earliest = 0;
  int height = 0;
  int unscheduled_users = 0;
  bool done = false;
};

bool may_alias(const Op& a, const Op& b) {
  if (!a.is_access() || !b.is_access()) return true;  // a fence
  if (a.has(Op::read_only) || b.has(Op::read_only)) return false;
  return a.space == b.space || a.space == ptx::Space::generic || b.space == ptx::Space::generic;
}

std::vector<Node> find_dependences(std::vector<Op>& ops) {
  std::vector<Node> nodes(ops.size());
  const auto link = [&](std::size_t from, std::size_t to, int latency) {
    nodes[from].successors.push_back({to, latency});
    ++nodes[to].waiting_for;
  };
  std::unordered_map<Register, std::size_t> setter;
  std::unordered_map<Register, std::vector<std::size_t>> early_readers;
  std::vector<std::size_t> reads;
  std::vector<std::size_t> writes;
  for (std::size_t at = 0; at < ops.size(); ++at) {
    Op& op = ops[at];
    for (const Register input : inputs_of(op)) {
      const auto found = setter.find(input);
      if (found == setter.end()) {
        early_readers[input].push_back(at);
        continue;
      }
      const std::size_t from = found->second;
      link(from, at, assumed_latency(ops[from]));
      if (ops[from].unit == Unit::load) nodes[at].loads.push_back(from);
      if (ops[from].unit == Unit::none) std::ranges::copy(nodes[from].loads, std::back_inserter(nodes[at].loads));
    }
    std::ranges::sort(nodes[at].loads);
    nodes[at].loads.erase(std::unique(nodes[at].loads.begin(), nodes[at].loads.end()), nodes[at].loads.end());
    if (op.unit == Unit::load) nodes[at].words = (op.bytes + 3) / 4;
    for (const std::size_t load : nodes[at].loads) {
      nodes[load].unscheduled_users += op.unit != Unit::none;
      if (op.unit == Unit::wide_multiply) nodes[load].words = std::max(nodes[load].words, 2);  // it becomes an address
    }
    for (const Register output : outputs_of(op)) {
      for (const std::size_t reader : early_readers[output]) {
        if (reader != at) link(reader, at, 0);
      }
      setter[output] = at;
    }
    if (!op.is_access() && op.unit != Unit::fence) continue;
    const bool only_reads = op.unit == Unit::load && (op.has(Op::read_only) || !op.has(Op::uncached));
    for (const std::vector<std::size_t>* earlier : {&writes, &reads}) {
      for (auto other = earlier->rbegin(); other != earlier->rend() && at - *other <= kWindow; ++other) {
        if (may_alias(ops[*other], op)) link(*other, at, 0);
      }
      if (only_reads) break;
    }
    (only_reads ? reads : writes).push_back(at);
  }
  for (std::size_t at = ops.size(); at-- > 0;) {
    nodes[at].height = assumed_latency(ops[at]);
    for (const auto& [to, latency] : nodes[at].successors)
      nodes[at].height = std::max(nodes[at].height, latency + nodes[to].height);
  }
  return nodes;
}

}  // namespace

std::vector<Op> schedule_ops(std::vector<Op> ops, unsigned registers, Register& next_register) {
  int free_words =
      std::max(kFewestLoadedWords, static_cast<int>(registers) - kSpareRegisters - rename(ops, next_register));
  std::vector<Node> nodes = find_dependences(ops);
  const auto is_control = [&](std::size_t at) { return ops[at].unit >= Unit::barrier; };
  // If the loads cannot all be in flight together, ptxas takes them in the program's order.
  int words = 0;
  for (const Node& node : nodes) words += node.words;
  const bool is_tight = words > free_words;
  std::set<std::size_t> ready;
  for (std::size_t at = 0; at < ops.size(); ++at) {
    if (nodes[at].waiting_for == 0) ready.insert(at);
  }
  std::vector<Op> result;
  int cycle = 0;
  for (std::size_t oldest = 0; oldest < ops.size();) {
    // The oldest is always ready, and always allowed.
    const auto rank = [&](std::size_t at) {
      const int start = ops[at].unit == Unit::none ? 0 : std::max(cycle, nodes[at].earliest);
      return std::tuple(
          is_control(at), start,
          is_tight && ops[at].unit == Unit::load && ops[at].space == ptx::Space::global ? INT_MIN : -nodes[at].height);
    };
    std::size_t best = oldest;
    for (auto at = ready.begin(); at != ready.end() && *at < oldest + kWindow; ++at) {
      if (nodes[*at].words <= std::max(free_words, 0) && rank(*at) < rank(best)) best = *at;
    }
    Node& node = nodes[best];
    const bool issues = ops[best].unit != Unit::none;
    const int start = std::max(cycle, node.earliest);
    if (issues) cycle = start + 1;
    free_words -= node.words;
    for (const std::size_t load : node.loads) {
      if (issues && --nodes[load].unscheduled_users == 0) free_words += nodes[load].words;
    }
    for (const auto& [to, latency] : node.successors) {
      nodes[to].earliest = std::max(nodes[to].earliest, start + latency);
      if (--nodes[to].waiting_for == 0) ready.insert(to);
    }
    ready.erase(best);
    node.done = true;
    result.push_back(ops[best]);
    while (oldest < ops.size() && nodes[oldest].done) ++oldest;
  }
  return result;
}

}  // namespace cudalab::timing
