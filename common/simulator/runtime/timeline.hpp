#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "protocol/card.hpp"
#include "simulator/machine/region.hpp"

namespace cudalab::runtime {

using StreamId = std::uint32_t;

/// A point in the order of device work: for each stream, the last operation that comes before it.
struct VectorClock {
  std::map<StreamId, std::uint64_t> latest;
  double time_us = 0;
  std::uint64_t step = 0;  ///< by a second clock, on which every copy and kernel takes one step and the host none

  void include(const VectorClock& other);
  bool follows(StreamId stream, std::uint64_t operation) const {
    const auto known = latest.find(stream);
    return known != latest.end() && known->second >= operation;
  }
};

struct GraphLaunch {
  std::uint64_t number = 0;  ///< 0 for work that is in no graph
  machine::HostSite site = 0;
};

struct Stream {
  StreamId id = 0;
  int device = 0;
  bool is_default = false;
  bool is_per_thread = false;
  bool is_branch = false;  ///< the simulator's own, for the nodes of graphs
  bool non_blocking = false;
  bool destroyed = false;
  int priority = 0;
  VectorClock end;
  std::optional<std::uint64_t> last_kernel;  ///< the number of its last operation, if that is a kernel
  double triggered_us = 0;                   ///< when its last kernel let the next one start
  GraphLaunch graph_launch;                  ///< whose node it is running
};

struct Event {
  std::uint32_t id = 0;
  bool timed = true;
  bool recorded = false;
  VectorClock clock;
};

enum class Engine : std::uint8_t { compute, upload, download, none };

struct Duration {
  double us = 0;
  double share = 1;        ///< of the engine. Small kernels of several streams run side by side.
  double prologue_us = 0;  ///< before the kernel waits for the previous one. It then lets the next one start
  bool starts_early = false;
};

struct Scheduled {
  std::uint64_t number;
  double start_us;
  double end_us;
  std::uint64_t step;       ///< in which it runs, from 0
  std::uint64_t host_step;  ///< up to which the host had waited when it issued it
};

/// Work is carried out as soon as it is issued. This keeps what the program may rely on: which operations come
/// before which, which ones the host has waited for, and when they would have run.
class Timeline {
 public:
  explicit Timeline(const CardTiming& card)
      : issue_us_(card.issue_us), wait_us_(card.wait_us), launch_us_(card.launch_us) {}

  Stream& default_stream(int device);
  Stream& create_stream(int device, bool non_blocking);
  /// Null for a handle that is no live stream or event. A handle is the object's address.
  Stream* find_stream(const void* handle);
  Event& create_event();
  Event* find_event(const void* handle);
  void destroy_event(const Event& event) { events_.erase(Event{event}.id); }

  /// Moves the stream's end past the work of other streams that its next operation must wait for.
  void join(Stream& stream);
  /// Puts an operation at the stream's end.
  Scheduled issue(Stream& stream, Engine engine, Duration duration = {});
  /// The host issues a whole graph at once. Its nodes then cost the host nothing.
  void issue_graph(Stream& stream);
  /// A stream on the device that ends exactly at `before`: the preferred one, if that orders nothing more.
  Stream& branch_after(const VectorClock& before, Stream& preferred, int device);
  /// The end of all work on the device.
  VectorClock end_of(int device) const;

  void wait_for(const VectorClock& clock);
  const VectorClock& host() const { return host_; }
  bool has_waited_for(const VectorClock& clock) const;
  bool has_several_streams() const { return last_stream_ > 1; }

 private:
  Stream& add_stream(int device);

  double issue_us_;
  double wait_us_;
  double launch_us_;
  std::map<StreamId, Stream> streams_;
  std::map<std::uint32_t, Event> events_;
  std::map<int, std::array<VectorClock, 3>> engine_free_;
  VectorClock host_;
  StreamId last_stream_ = 0;
  std::uint32_t last_event_ = 0;
  std::uint64_t last_operation_ = 0;
};

}  // namespace cudalab::runtime
