#pragma once

#include <vector>

#include "protocol/counts.hpp"
#include "simulator/checks/per_region.hpp"
#include "simulator/machine/launch.hpp"

namespace cudalab::checks {

struct Traffic {
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
};

/// Counts a launch's work by site, as Nsight Compute would.
class Counters : public machine::Observer {
 public:
  /// Adds to `by_site`, which lasts for all the kernel's launches.
  Counters(const machine::Launch& launch, std::vector<Counts>& by_site) : launch_(launch), by_site_(by_site) {}

  void on_block_begin(const machine::Block& block) override;
  void on_access(const machine::Access& access) override;
  void on_divergence(const machine::Warp&, machine::Site site, machine::LaneMask, machine::LaneMask,
                     machine::Site) override {
    ++at(site).divergent_branches;
  }
  void on_barrier(const machine::Block&, std::span<const machine::Waiter> waiters) override;
  void on_collective(const machine::Warp&, machine::Site site, machine::LaneMask, machine::LaneMask,
                     bool orders_memory) override {
    if (!orders_memory) ++at(site).shuffles;
  }
  void on_print(machine::Site site) override { ++at(site).printf_calls; }

  /// Adds the instructions that the launch ran.
  void finish();

  PerRegion<Traffic> traffic;
  std::uint64_t storing_threads = 0;
  std::uint64_t most_stores_by_a_warp = 0;

 private:
  struct WarpStores {
    machine::LaneMask lanes = 0;
    std::uint64_t requests = 0;
  };

  static void count_access(Counters& self, const machine::Access& access);
  void count_global(const machine::Access& access, Counts& counts);
  Counts& at(machine::Site site) {
    if (site >= by_site_.size()) grow();
    return by_site_[site];
  }
  void grow();

  const machine::Launch& launch_;
  std::vector<Counts>& by_site_;
  std::vector<std::vector<WarpStores>> block_slots_;
};

}  // namespace cudalab::checks
