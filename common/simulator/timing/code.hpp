#pragma once

// A kernel as ptxas would assemble it, as far as its speed goes.

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "simulator/machine/program.hpp"

namespace cudalab::timing {

/// What the machine code of a kernel needs.
struct Resources {
  unsigned registers = 0;
  unsigned local_bytes = 0;
};

enum class Unit : std::uint8_t {
  none,  ///< no instruction: it is a part of another one, and only passes its inputs on
  fp32,
  fp64,
  integer,
  add,  ///< ptxas gives it to the integer or the multiply pipe, whichever is free
  multiply,
  wide_multiply,
  tensor,
  special,
  coordinate,  ///< reads threadIdx or blockIdx
  shuffle,
  load,
  store,
  atomic,
  fence,
  barrier,
  branch,
  exit,
  grid_wait,  ///< for the previous kernel, after a programmatic dependent launch
  signal,     ///< arrives at an mbarrier or the like, waits for one, or waits for asynchronous work
};

using Register = std::uint32_t;
inline constexpr std::uint32_t kNoRequest = UINT32_MAX;

/// A machine instruction.
struct Op {
  enum Trait : std::uint8_t {
    read_only = 1,  ///< a load that no store can affect
    uncached = 2,   ///< bypasses the L1 cache
    retries = 4,    ///< in shared memory, an atomic that becomes a compare-and-swap loop
    combined = 8,   ///< an atomic that ptxas makes once for the warp
    counts = 16,    ///< an atomic that adds 1, and whose result is not used
    adds_floats = 32,
    steps_loop = 64,        ///< loop overhead, which unrolling removes
    skips_slow_path = 128,  ///< a branch within a division or a square root
  };

  Unit unit = Unit::none;
  std::uint8_t traits = 0;
  ptx::Space space = ptx::Space::generic;
  std::uint8_t bytes = 0;  ///< of a thread's access, or of its result
  machine::Route route = machine::Route::thread;
  bool commits = false;
  bool waits = false;
  std::uint8_t amount = 0;  ///< the groups that a wait leaves pending, or the wavefronts that a wgmma reads
  float products = 0;       ///< its time on the tensor cores, in products of 16 x 8 x 16 halves
  std::uint32_t multiply_adds = 0;
  std::uint8_t flops = 0;
  std::uint8_t inputs = 0;
  std::uint8_t outputs = 0;
  std::uint32_t pc = 0;
  std::uint32_t request = kNoRequest;  ///< which of its section's requests it makes
  std::array<Register, 7> in{};
  std::array<Register, 4> out{};

  bool is_access() const { return unit >= Unit::load && unit <= Unit::atomic; }
  bool has(Trait trait) const { return (traits & trait) != 0; }
  void read(Register input) { in[inputs < in.size() ? inputs++ : inputs - 1] = input; }
};

/// Straight code: a basic block, together with the short branches that ptxas turns into predicates.
struct Section {
  std::uint32_t first_pc = 0;
  std::uint32_t end_pc = 0;
  std::uint32_t requests = 0;
  bool unrolls = false;  ///< it is a whole loop, which ptxas repeats kUnrolling times in each round
  std::vector<Op> ops;   ///< in the order of the PTX

  // In the order of the machine code. Filled in when first needed.
  std::vector<Op> scheduled;
  std::vector<Op> unrolled;
};

inline constexpr unsigned kUnrolling = 4;

struct FunctionCode {
  struct Place {
    Section* section = nullptr;
    std::uint32_t request = kNoRequest;
    std::uint32_t op = 0;
  };

  std::deque<Section> sections;
  std::vector<Place> places;  ///< by pc
};

class KernelCode {
 public:
  /// `capability` is the card's, as 75 for 7.5.
  KernelCode(const machine::Kernel& kernel, Resources resources, int capability)
      : kernel_(kernel), resources_(resources), capability_(capability) {}

  const Resources& resources() const { return resources_; }
  unsigned spilled_bytes() const;

  FunctionCode& function(const machine::Function& function);
  const std::vector<Op>& schedule(Section& section, bool unrolled);
  /// How many the schedules so far use.
  Register registers() const { return registers_; }

 private:
  const machine::Kernel& kernel_;
  Resources resources_;
  int capability_;
  Register registers_ = 0;
  std::map<const machine::Function*, FunctionCode> functions_;
};

}  // namespace cudalab::timing
