#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simulator/machine/cluster.hpp"
#include "simulator/machine/program.hpp"
#include "simulator/machine/schedule.hpp"

namespace cudalab::machine {

struct LaunchShape {
  bool operator==(const LaunchShape&) const = default;

  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes = 0;
  Dim3 cluster{};
  bool has_clusters = false;  ///< perhaps of one block
  bool cooperative = false;
  bool starts_early = false;  ///< a programmatic dependent launch
};

struct LaunchLimits {
  bool operator==(const LaunchLimits&) const = default;

  std::uint64_t steps = UINT64_MAX;
  std::uint64_t block_steps = UINT64_MAX;
  unsigned resident_blocks = 1;
  unsigned multiprocessors = 1;
  std::uint64_t free_heap_bytes = 0;
  std::uint64_t schedule = 0;  ///< seeds a hostile order of blocks and warps; 0 runs them in turn
  int capability = 75;         ///< of the card, whose tensor cores round in their own way
  Address grid_barrier = 0;    ///< the workspace of a cooperative launch
};

/// One run of a kernel over its grid. Blocks run one after another, unless one waits for another or the limits
/// name a seeded schedule.
class Launch {
 public:
  Launch(Kernel& kernel, Memory& memory, const LaunchShape& shape, std::span<const std::byte> parameters,
         const LaunchLimits& limits);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  void attach(Observer& observer, bool with_accesses = true);
  void run();

  Observer* value_observer = nullptr;
  Observer* loop_observer = nullptr;
  Observer* step_observer = nullptr;

  Kernel& kernel() const { return kernel_; }
  const LaunchShape& shape() const { return shape_; }
  const LaunchLimits& limits() const { return limits_; }
  const std::optional<Halt>& halt() const { return halt_; }

  std::uint64_t steps = 0;              ///< warp instructions so far
  std::vector<std::uint64_t> executed;  ///< the same, by site
  std::string output;                   ///< from printf
  std::string assertions;               ///< the messages of failed assertions
  std::uint64_t free_heap_bytes;

  // The rest serves warps and handlers.

  template <class... Parameters, class... Arguments>
  void tell(void (Observer::*event)(Parameters...), Arguments&&... arguments) const {
    for (Observer* observer : observers_) (observer->*event)(arguments...);
  }

  template <class... Parameters, class... Arguments>
  void tell_of_values(void (Observer::*event)(Parameters...), Arguments&&... arguments) const {
    if (value_observer != nullptr) (value_observer->*event)(arguments...);
  }

  /// Null unless the order is seeded.
  Schedule* schedule() const { return schedule_.get(); }
  const std::vector<Observer*>& access_observers(bool shared, bool writes) const {
    return access_observers_[shared][writes];
  }
  Memory& memory() const { return memory_; }
  Region& parameters() { return parameters_; }
  /// Memory::nearest, remembering each site's last answer.
  Region* global_region(Site site, Address address) {
    Region*& recent = recent_[site % recent_.size()];
    if (recent == nullptr || address - recent->base >= recent->size) recent = memory_.nearest(address);
    return recent;
  }
  Site enter(Site call, const Function& callee);
  void set_deadline(std::uint64_t steps_of_block);
  /// After a fault the launch goes on briefly: what the other threads do may show its cause.
  void wind_down();

  FramePool frames;
  Patterns patterns;
  std::uint64_t deadline = 0;
  std::uint64_t last_change = 0;  ///< the step at which global or shared memory was last written
  bool asked_for_grid_barrier = false;

 private:
  void run_blocks();
  Cluster& start_cluster(std::uint64_t started, std::vector<Cluster*>& vacant);
  [[noreturn]] void report_livelock(std::span<Cluster* const> resident) const;

  Kernel& kernel_;
  Memory& memory_;
  LaunchShape shape_;
  LaunchLimits limits_;
  Region parameters_;
  std::unique_ptr<Schedule> schedule_;
  std::vector<Observer*> observers_;
  std::array<std::array<std::vector<Observer*>, 2>, 2> access_observers_;
  std::vector<std::unique_ptr<Cluster>> clusters_;
  std::array<Region*, 256> recent_{};
  std::optional<Halt> halt_;
};

}  // namespace cudalab::machine
