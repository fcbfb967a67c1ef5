#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "simulator/checks/finding.hpp"
#include "simulator/machine/launch.hpp"

namespace cudalab::checks {

/// Finds a lock that is handed over without one of its two fences. A lock is a word of global memory that a thread
/// changes by a swap and then changes back; its data is what the holders write in between.
class LockCheck : public machine::Observer {
 public:
  explicit LockCheck(const machine::Launch& launch) : launch_(launch) {}

  void on_block_begin(const machine::Block& block) override;
  void on_access(const machine::Access& access) override;
  void on_swap(const machine::Access& access, unsigned lane, std::uint64_t old, std::uint64_t fresh) override;
  void on_fence(const machine::Warp& warp, machine::FenceScope scope) override;

  /// Only the first: all the data of a lock lacks the same fence.
  std::vector<Finding> findings() const { return findings_; }

 private:
  struct Write {
    machine::Site site;
    std::uint64_t block;
    unsigned thread;
    bool fenced = false;
  };
  using Writes = std::unordered_map<machine::Address, Write>;

  /// A swap, which may turn out to have taken a lock.
  struct Hold {
    machine::Address lock;
    std::uint64_t free_value;
    bool fenced;
    Writes writes;
  };
  using Holds = std::map<unsigned, Hold>;  ///< by lane

  Holds& holds_of(const machine::Warp& warp) { return block_slots_[warp.block().block_slot()][warp.index()]; }
  void release(const Hold& hold);
  void check_handover(const machine::Access& access, unsigned lane, const Hold& hold);

  const machine::Launch& launch_;
  std::vector<std::vector<Holds>> block_slots_;
  std::unordered_map<machine::Address, Writes> data_;  ///< by lock
  std::vector<Finding> findings_;
};

}  // namespace cudalab::checks
