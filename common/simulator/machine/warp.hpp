#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "simulator/machine/frame.hpp"
#include "simulator/machine/observer.hpp"

namespace cudalab::machine {

class Launch;

/// What lanes can wait for, apart from each other.
struct Condition {
  bool (*holds)(Warp&, const Instruction&, LaneMask);
  std::string (*describe)(Warp&, const Instruction&, LaneMask);
  bool times_out;
};

/// Lanes that are at the same place, and run together.
struct Path {
  enum State : std::uint8_t { ready, yielded, at_barrier, at_collective, blocked };

  LaneMask lanes = 0;
  State state = ready;
  std::uint8_t barrier = 0;
  Frame* frame = nullptr;
  const Instruction* next = nullptr;
  const Condition* condition = nullptr;

  /// Of the instruction that the path waits at.
  Site waiting_site() const { return frame->first_site + next[-1].pc; }
};

/// What each lane brings to a shuffle, vote or __syncwarp.
struct Exchange {
  Row<std::uint64_t> value;
  Row<LaneMask> members;
  Row<Handler> operation;
};

/// How a warp's or a block's turn ends. A warp has also finished its turn when it waits at a barrier.
enum class Turn : std::uint8_t { finished, blocked, stalled, yielded };

/// 32 threads. The path that is earliest in the code runs first, so lanes rejoin as soon as they can;
/// a path that seems to be waiting for another yields, so that every lane makes progress.
class Warp {
 public:
  Warp(Launch& launch, Block& block, unsigned index);

  /// Counts the warp's threads as live, before it starts.
  void revive() { live_ = existing_; }
  void start();
  /// Runs until every path has left, waits or has yielded, or until a seeded schedule stalls the warp.
  /// With `timed_out`, the waits that may end in vain do so.
  Turn run(bool timed_out);
  bool stalled() const { return stall_ > 0; }

  Launch& launch() const { return launch_; }
  Block& block() const { return block_; }
  unsigned index() const { return index_; }
  unsigned thread(unsigned lane) const { return index_ * kWarpSize + lane; }
  LaneMask existing() const { return existing_; }
  LaneMask live() const { return live_; }
  const Row<std::uint32_t>& thread_coordinate(unsigned axis) const { return coordinates_[axis]; }
  std::span<Path> paths() { return {paths_.data(), path_count_}; }
  std::span<const Path> paths() const { return {paths_.data(), path_count_}; }

  /// Asks for the value observer's slow events.
  void watch() {
    if (!std::exchange(watched_, true)) stop_ = nullptr;
  }
  void stop_watching() {
    watched_ = false;
    stop_ = nullptr;
  }
  bool watched() const { return watched_; }
  bool traced() const { return traced_; }
  /// The instructions that it has run in this block.
  std::uint64_t steps() const { return is_running_ ? *steps_ - steps_origin_ : own_steps_; }
  /// Counts against the launch's budget, but not as instructions of the warp.
  void charge(std::uint64_t steps) { *steps_ += steps, steps_origin_ += steps; }

  // The rest serves handlers, and acts on the running path.

  Frame& frame() const { return *frame_; }
  Site site(const Instruction& instruction) const { return frame_->first_site + instruction.pc; }

  template <class T>
  T* row(Slot slot) const {
    return reinterpret_cast<T*>(bases_[slot >> 31] + slot);  // NOLINT(performance-no-int-to-ptr)
  }
  LaneMask& predicate(Slot slot) const { return *row<LaneMask>(slot); }
  LaneMask passing_guard(const Instruction& instruction, LaneMask lanes) const {
    return instruction.guard == kNoSlot ? lanes : lanes & (predicate(instruction.guard) ^ instruction.guard_flip);
  }
  /// Whether a handler may overwrite its outputs in the lanes that are not running too.
  bool owns_rows(const Instruction& instruction, LaneMask lanes) const {
    return instruction.whole_rows || lanes == frame_->lanes;
  }

  void jump(const Instruction& instruction, LaneMask lanes, std::uint32_t target) {
    if (lanes != path_->lanes) return diverge(instruction, lanes, target);
    next_ = code_ + target;
    if (target <= instruction.pc && (counts_rounds_ || must_pause())) repeat(*path_, instruction, target);
  }
  void call(const Instruction& instruction, LaneMask lanes, const Function& callee);
  void leave(LaneMask lanes);
  void exit(LaneMask lanes);
  void wait_at_barrier(LaneMask lanes, unsigned barrier);
  /// Completes the collective for `lanes` once all its members have filled in the exchange.
  void join_collective(const Instruction& instruction, LaneMask lanes);
  Exchange& exchange() { return exchange_; }
  void wait_until(const Condition& condition, const Instruction& instruction, LaneMask lanes);
  /// What a blocked path waits for.
  std::string describe_wait(const Path& path);
  /// For an instruction that all 32 lanes must run together. If some may yet come, it is run again with them.
  void converge(const Instruction& instruction, LaneMask lanes);
  /// Lets a waiting path go on, after the second half of its instruction.
  void resume(Path& path);

  /// Notes a read that may be part of a wait for another thread.
  void note_poll(bool changed_memory) { polls_ += changed_memory ? 1 : kPollsBeforeYield / 32; }

  [[noreturn]] void halt(Halt::Cause cause, const Instruction& instruction, LaneMask lanes,
                         std::string detail = {}) const;

 private:
  static constexpr unsigned kPollsBeforeYield = 1024;

  bool must_pause() const {
    return polls_ >= kPollsBeforeYield || *steps_ > *deadline_ || *steps_ - steps_origin_ > traced_after_;
  }
  void repeat(Path& path, const Instruction& instruction, std::uint32_t head);
  Turn unfinished_turn() const;
  void announce_frame(const Frame& frame);
  bool stalls_before(const Instruction& instruction);
  void diverge(const Instruction& instruction, LaneMask lanes, std::uint32_t target);
  Path& detach(LaneMask lanes);
  void tidy_paths();
  bool choose_path();
  void enter(Frame& frame);
  template <bool Careful>
  void execute();
  LaneMask complete_groups(LaneMask waiting) const;
  void announce_collective(const Instruction& instruction, LaneMask lanes);
  void settle_collectives();

  std::array<std::uintptr_t, 2> bases_{};
  const Instruction* next_ = nullptr;
  const Instruction* stop_ = nullptr;  ///< the path runs while next_ is before this
  const Instruction* code_ = nullptr;
  Path* path_ = nullptr;
  Frame* frame_ = nullptr;
  Launch& launch_;
  Block& block_;
  std::uint64_t* steps_;
  const std::uint64_t* deadline_;
  std::uint64_t own_steps_ = 0;
  std::uint64_t steps_origin_ = 0;  ///< while it runs, the launch's steps less its own
  std::uint64_t traced_after_ = kNeverTraced;
  unsigned index_;
  unsigned polls_ = 0;
  LaneMask existing_ = 0;
  LaneMask live_ = 0;
  LaneMask in_collective_ = 0;
  bool watched_ = false;
  bool traced_ = false;
  bool is_running_ = false;
  bool counts_rounds_ = false;
  unsigned stall_ = 0;  ///< the calls of run() until the running path goes on
  bool resumes_ = false;
  bool after_switch_point_ = false;
  std::size_t path_count_ = 0;
  std::array<Path, kWarpSize + 2> paths_;  ///< the running path may be empty for a moment
  std::array<Row<std::uint32_t>, 3> coordinates_{};
  Exchange exchange_{};
};

}  // namespace cudalab::machine
