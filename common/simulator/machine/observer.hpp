#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "simulator/machine/patterns.hpp"
#include "simulator/machine/region.hpp"
#include "simulator/machine/sites.hpp"

namespace cudalab::machine {

class Block;
struct Frame;

enum class AccessKind : std::uint8_t { load, store, atomic };

/// Some lanes of a warp are about to use one region, within its bounds.
struct Access {
  Row<std::uint32_t> offset;  ///< from the region's bytes; inactive lanes repeat an active lane's
  Warp* warp;
  const Instruction* instruction;
  Region* region;
  const Pattern* pattern;  ///< null if it is not a known one
  Site site;
  LaneMask lanes;
  std::uint32_t size;  ///< bytes for each lane
  std::uint32_t low;   ///< every byte used lies in [low, high)
  std::uint32_t high;
  AccessKind kind;
  bool contiguous;  ///< neighbouring lanes use neighbouring elements, so that [low, high) is used exactly once
  bool continues;   ///< a further part of a request that spans regions

  /// Copies the `size` bytes that a lane stores.
  void stored_bytes(unsigned lane, std::byte* bytes) const;
};

/// An access that the machine refused. A refused load reads poison.
struct Fault {
  enum Cause : std::uint8_t { outside, misaligned, freed, unmapped, read_only };
  Cause cause;
  AccessKind kind;
  const Warp* warp;
  Site site;
  unsigned lane;
  std::uint32_t size;
  Address address;       ///< in the region's own space
  const Region* region;  ///< the one meant, if known
  ptx::Space space;

  /// So far from any array that the address is probably garbage.
  bool is_wild() const {
    constexpr Address kNear = 64 << 10;
    return region == nullptr || address - region->base + kNear + region->size > 2 * kNear + 3 * region->size;
  }

  /// The optimiser reads declared arrays ahead of the tests that guard them.
  bool may_be_speculative() const {
    return kind == AccessKind::load && cause == outside && !is_wild() &&
           (!region->is_global() || region->kind == Region::symbol);
  }
};

/// Lanes that wait at a barrier or a warp collective.
struct Waiter {
  const Warp* warp;
  LaneMask lanes;
  Site site;
  bool at_barrier;
  bool whole_block;  ///< a barrier for all threads, not for a stated number
};

/// Why a launch stopped early.
struct Halt {
  enum Cause : std::uint8_t {
    budget,
    deadlock,
    unsupported,
    bad_handle,
    texture_mismatch,
    surface_outside,
    surface_misaligned,
    trap,
    assertion,
    stack_overflow,
    bad_call,
    bad_free,
    divergent_warp,
    endless_wait,
    bad_mbarrier,
    bad_copy,
    misaligned_copy,
    absent_block,
    no_grid_barrier,
    partial_warpgroup,
  };
  Cause cause;
  Site site = kNoSite;
  std::uint64_t block = 0;
  unsigned thread = 0;
  std::string detail;
  std::vector<Halt> waits{};  ///< All those of a deadlock, since the mistake may be at any of them.
};

enum class FenceScope : std::uint8_t { block, device };

/// An mbarrier, a cluster's barrier or a barrier for a part of a block, by its place in the host.
using Signal = const void*;

inline constexpr std::uint64_t kNeverTraced = UINT64_MAX;

/// Is told what happens in a launch. Events come a warp at a time, in the order that they take effect.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_block_begin(const Block&) {}
  /// The block's turn, at its start and after it has waited for another.
  virtual void on_block_turn(const Block&) {}
  virtual void on_block_end(const Block&) {}

  /// Accesses are by far the commonest event, so an observer says which it needs.
  virtual bool wants_accesses(bool /*shared*/, bool /*writes*/) const { return true; }
  /// Global, shared and constant memory.
  virtual void on_access(const Access&) {}
  virtual void on_fault(const Fault&) {}
  /// Only under a seeded schedule: a lane's exchange or compare-and-swap has changed a word.
  virtual void on_swap(const Access&, unsigned /*lane*/, std::uint64_t /*old*/, std::uint64_t /*fresh*/) {}
  virtual void on_fence(const Warp&, FenceScope) {}
  /// A kernel's malloc has made the region, or its free has marked it.
  virtual void on_heap(Region&) {}

  /// Some of a path's lanes jump to `target`, and the others stay on their way.
  virtual void on_divergence(const Warp&, Site, LaneMask /*staying*/, LaneMask /*jumping*/, Site /*target*/) {}
  /// A block barrier lets these lanes go. One for a part of the block is a Signal too.
  virtual void on_barrier(const Block&, std::span<const Waiter>) {}
  /// `lanes` complete a shuffle, vote or __syncwarp whose mask is `members`.
  virtual void on_collective(const Warp&, Site, LaneMask /*lanes*/, LaneMask /*members*/, bool /*orders_memory*/) {}
  virtual void on_mask_without_caller(const Warp&, Site, unsigned /*lane*/, LaneMask /*members*/) {}
  /// Nothing in the block can ever move again.
  virtual void on_stuck(const Block&, std::span<const Waiter>) {}
  virtual void on_print(const Warp&, Site, unsigned /*lane*/) {}

  /// What the warp has done so far is a part of the signal's current phase.
  virtual void on_arrive(const Warp&, Site, Signal) {}
  virtual void on_phase_end(const Block&, Signal) {}
  /// The warp has seen the end of the signal's last phase.
  virtual void on_pass(const Warp&, Site, Signal) {}
  /// The warp closes a group of asynchronous operations, or waits until only the latest `pending` groups are left.
  virtual void on_commit(const Warp&, Route) {}
  virtual void on_wait(const Warp&, Route, unsigned /*pending*/) {}
  /// The site's bulk copy, or all the warp's other copies, will be done when the current phase ends.
  virtual void on_handover(const Warp&, Site, Route, Signal) {}
  virtual void on_proxy_fence(const Warp&) {}
  /// The warp waits for the previous kernel of its stream.
  virtual void on_grid_wait(const Warp&) {}

  /// Only for the launch's loop observer: these lanes jump back to a loop's head.
  virtual void on_repeat(const Warp&, Site /*head*/, LaneMask) {}

  /// Only for the launch's step observer: the steps that a warp of the block must run before it wants on_step.
  /// Above 0, these events begin at the head of a loop.
  virtual std::uint64_t traces_after(const Block&) const { return kNeverTraced; }
  /// A path is about to run an instruction. False ends these events for the warp.
  virtual bool on_step(const Warp&, const Instruction&, LaneMask) { return false; }

  // The rest are slow, so they go only to the launch's value observer. They come from a warp that it has asked to
  // watch, and from one that may be about to meet an unset value.

  /// A kernel or a call begins.
  virtual void on_frame(Warp&, const Frame&) {}
  /// The lanes are the path's, before the instruction's guard is applied.
  virtual void on_instruction(Warp&, const Instruction&, LaneMask) {}
  /// These lanes get the result of a vote or, with the lane that each reads, of a shuffle.
  virtual void on_exchange(Warp&, const Instruction&, LaneMask, const Row<std::uint8_t>* /*sources*/) {}
  virtual void on_private_access(const Access&) {}
  virtual void on_private_copy(const Warp&, const std::byte* /*from*/, const std::byte* /*to*/, std::size_t) {}
  virtual void on_print_argument(const Warp&, Site, const std::byte*, unsigned /*size*/) {}
};

}  // namespace cudalab::machine
