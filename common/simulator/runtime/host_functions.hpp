#pragma once

#include <cuda_runtime_api.h>
#include <sys/types.h>

#include <condition_variable>
#include <ctime>
#include <functional>
#include <list>

#include "simulator/runtime/timeline.hpp"

namespace cudalab::runtime {

class Simulator;

/// The functions that a program has put in its streams. As with a GPU, they run later, on a thread of their own.
///
/// One that has started may tell the host that its stream has got so far, so from then on that counts as a wait. Each
/// therefore starts as late as it can: when other work needs it, or when the host seems to be waiting for it.
/// Every member needs the simulator's mutex, and those that wait give it up meanwhile.
class HostFunctions {
 public:
  /// It is given the error that a kernel has left, if any.
  using Body = std::function<void(cudaError_t)>;

  explicit HostFunctions(Simulator& simulator) : simulator_(simulator) {}

  void add(Stream& stream, Body body);
  /// Waits for all that come before this point.
  void finish(const VectorClock& clock);
  /// The same, but gives up if one waits for a lock, which the caller may hold. Says whether they have finished.
  bool try_to_finish(const VectorClock& clock);
  /// For work that is about to be carried out. It goes ahead of a function that cannot finish yet.
  void make_way(Stream& stream);
  /// For the start of a call. One that was overtaken and can now go on must do so while memory is still protected.
  void let_overtaken_run();

  bool holds_up(const VectorClock& clock) const;
  bool empty() const { return queue_.empty(); }
  /// Whether work has been carried out that should have waited for one that is still unfinished.
  bool were_overtaken() const;
  bool is_their_thread() const;

 private:
  struct Entry {
    Body body;
    VectorClock earlier_work;
    StreamId stream;
    std::uint64_t number;
    pid_t issuer;
    std::clock_t issued_at;
    bool due = false;
    bool overtaken = false;

    bool is_before(const VectorClock& clock) const { return clock.follows(stream, number); }
  };

  void wait_while(const VectorClock& clock, const std::function<bool()>& is_patient);
  [[noreturn]] void serve();
  void run(std::list<Entry>::iterator entry);

  Simulator& simulator_;
  std::list<Entry> queue_;
  std::condition_variable_any changed_;
  bool started_ = false;
  bool running_ = false;
  pid_t thread_ = 0;
};

}  // namespace cudalab::runtime
