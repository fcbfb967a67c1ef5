#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "simulator/checks/finding.hpp"
#include "simulator/checks/per_region.hpp"
#include "simulator/checks/race_shadow.hpp"

namespace cudalab::checks {

/// Finds two threads that use the same bytes, one of them writing, with nothing to order them.
class RaceCheck : public machine::Observer {
 public:
  explicit RaceCheck(const machine::Launch& launch) : launch_(launch) {}

  void on_block_begin(const machine::Block& block) override;
  void on_block_turn(const machine::Block& block) override { ordering_.begin_turn(block); }
  void on_barrier(const machine::Block&, std::span<const machine::Waiter>) override { ordering_.barrier(); }
  void on_fence(const machine::Warp& warp, machine::FenceScope scope) override { ordering_.fence(warp, scope); }
  void on_collective(const machine::Warp& warp, machine::Site, machine::LaneMask, machine::LaneMask members,
                     bool orders_memory) override {
    if (orders_memory) ordering_.synchronise_lanes(warp, members);
  }
  void on_access(const machine::Access& access) override;

  std::vector<Finding> findings() const;

 private:
  /// The first sighting of a pair of sites in conflict.
  struct Race {
    const machine::Region* region;
    std::array<Record, 2> records;
    std::array<std::uint64_t, 2> blocks;
    std::uint64_t first_step;
    std::uint32_t offset;  ///< of the second access
    std::uint64_t count = 0;
  };

  /// What a warp's plain load last read.
  struct Look {
    machine::Site site;
    const machine::Region* region;
    Span span;
  };

  void note_looks(const machine::Access& access);
  bool was_seen(const Cell& cell, unsigned index, const Record& current) const;
  Record::Use use_of(const machine::Access& access) const;
  void check_lanes(const machine::Access& access, RaceShadow& shadow, Record record);
  bool is_race(const machine::Access& access, std::uint32_t word, const Cell& cell, const Record& earlier,
               bool same_block, Record& current);
  bool is_benign(const Race& race) const;
  Finding explain(const Race& race) const;
  const char* advice(const Race& race, bool on_one_line) const;

  const machine::Launch& launch_;
  Ordering ordering_;
  PerRegion<RaceShadow> shadows_;
  std::map<std::pair<machine::Site, machine::Site>, Race> races_;
  std::map<const machine::Warp*, std::vector<Look>> looks_;
  std::set<machine::Site> peeks_;  ///< loads that look at a word before an atomic updates it
};

}  // namespace cudalab::checks
