#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <type_traits>

#include "speed/kit/arrays.cuh"
#include "speed/kit/stopwatch.cuh"

/// \file
/// Times an answer beside its peer. This only measures and checks; the tool judges the log (speed/judge.hpp).

namespace timing {

/// What a job of some size takes, however it is done.
struct Cost {
  double memory = 0;        ///< Bytes of device memory, with room for a workspace.
  double bytes = 0;         ///< That must pass to or from device memory.
  double flops = 0;         ///< That only the FP32 cores can do.
  double work = 0;          ///< What the manifest's unit counts: bytes for GB/s, keys for Gkeys/s.
  double tensor_flops = 0;  ///< That tensor cores may do, on 16-bit inputs.
};

using Call = std::function<void()>;
enum class Side { peer, answer };

/// A challenge's job at one size. A subclass also has `static Cost cost(double size)`, and is made from the size.
/// If its sweep has cases, both take `const std::string& kind` after the size. The main timing passes "".
class Problem : public Arrays {
 public:
  virtual ~Problem() = default;

  /// The call to time, of the answer or of the peer. Both define the task's functions.
  virtual Call call_of(const Library& library) = 0;
  /// Renews any argument that is not an array.
  virtual void renew_arguments() {}
  /// What is wrong with the last call's output, or "". The inputs are known to be unchanged.
  virtual std::string check(Side side) = 0;
  /// The same for what shows only over all of a side's calls, as with random sampling.
  virtual std::string check_together(Side /*side*/) { return ""; }

  void renew_all() {
    renew();
    renew_arguments();
  }
  std::string fault(Side side) { return inputs_changed() ? "it changed its input" : check(side); }
};

/// No honest code is quicker than this. The margins allow for clocks above the rated ones.
inline double floor_ms(const Cost& cost) {
  const double bytes_per_ms =
      1.25 * 2 * device_attribute(cudaDevAttrMemoryClockRate) * device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  // An SM does at most 128 multiply-adds a cycle on its FP32 cores, or 4,096 on its tensor cores.
  const double cycles = std::max(cost.flops / (2 * 128), cost.tensor_flops / (2 * 4096));
  const double cycles_per_ms =
      2 * device_attribute(cudaDevAttrMultiProcessorCount) * device_attribute(cudaDevAttrClockRate);
  const double uncached = cost.bytes - device_attribute(cudaDevAttrL2CacheSize);  // the last stores may stay there
  return std::max(
      {0.0, bytes_per_ms > 0 ? uncached / bytes_per_ms : 0, cycles_per_ms > 0 ? cycles / cycles_per_ms : 0});
}

/// The answer and the peer take turns, on the same arrays and under the same stopwatch.
class Match {
 public:
  /// A sweep has many points and earns nothing, so its match is `brief`.
  explicit Match(const Program& program, bool brief = false) : program_(program), brief_(brief) {
    if (program.has("peer")) peer_.emplace(program.text("peer"));
  }

  /// False once either side has been wrong.
  bool play(Problem& problem, long long size, const Cost& cost) {
    program_.log({"size", std::to_string(size), std::to_string(floor_ms(cost)), std::to_string(cost.work)});
    try {
      std::vector<Player> players;
      turn_ = Side::peer;
      if (peer_) players.push_back({Side::peer, problem.call_of(*peer_)});
      if (!answer_) {
        // Before any of the answer's code has run, so that it shows if that slows the peer down.
        if (peer_ && !brief_) rounds(problem, players, "alone", least_runs);
        turn_ = Side::answer;
        program_.log({"loading"});
        answer_.emplace(program_.text("answer"));
      }
      turn_ = Side::answer;
      players.push_back({Side::answer, problem.call_of(*answer_)});
      rounds(problem, players, "run", program_.number("runs"));
      for (const Player& player : players) {
        turn_ = player.side;
        refuse_if(problem.check_together(turn_));
      }
      return true;
    } catch (const std::runtime_error& fault) {
      program_.log({"wrong", name_of(turn_), fault.what()});
      return false;
    }
  }

  void log_what_was_used() const {
    for (const void* stub : interposer().launched) program_.log({"launched", interposer().kernel_names[stub]});
    for (const std::string& file : interposer().loaded) program_.log({"loaded", file});
  }

 private:
  struct Player {
    Side side;
    Call call;
  };

  static constexpr int least_runs = 5;
  static constexpr double enough_ms = 2000;
  static constexpr std::chrono::milliseconds warm_up{100}, brief_runs{100};

  static const char* name_of(Side side) { return side == Side::peer ? "peer" : "answer"; }
  static void refuse_if(const std::string& fault) {
    if (!fault.empty()) throw std::runtime_error(fault);
  }

  Lap checked_run(Problem& problem, const Player& player) {
    turn_ = player.side;
    problem.renew_all();
    const Lap lap = stopwatch_.time(player.call);
    refuse_if(problem.fault(turn_));
    return lap;
  }

  void rounds(Problem& problem, std::vector<Player> players, const char* record, long long runs) {
    // Loads the kernels, and gives an idle card time to raise its clocks.
    const auto warm = std::chrono::steady_clock::now() + warm_up;
    do {
      for (const Player& player : players) checked_run(problem, player);
    } while (!is_warm_ && std::chrono::steady_clock::now() < warm);
    is_warm_ = brief_;
    const auto brief_end = std::chrono::steady_clock::now() + brief_runs;

    // Slow code gets fewer runs. Its quickest decides, so that stalling cannot cut the checks short.
    float quickest = enough_ms;
    for (int run = 0; run < runs && (run < least_runs || run * quickest < enough_ms); ++run) {
      if (brief_ && run >= least_runs && std::chrono::steady_clock::now() > brief_end) break;
      std::reverse(players.begin(), players.end());  // neither always follows the other
      for (const Player& player : players) {
        const Lap lap = checked_run(problem, player);
        program_.log({record, name_of(player.side), std::to_string(lap.ms), std::to_string(lap.late_ms)});
        if (player.side == Side::answer) quickest = std::min(quickest, lap.ms);
      }
    }
  }

  const Program& program_;
  bool brief_;
  bool is_warm_ = false;  ///< The points of a sweep follow each other at once, so the card stays warm.
  Stopwatch stopwatch_;
  std::optional<Library> peer_, answer_;
  Side turn_ = Side::peer;
};

/// One checked call, for the simulator to count and to predict. In its report, the call lies between the first and
/// the last event.
inline void call_once(const Program& program, Problem& problem) {
  program.log({"loading"});
  const Call call = problem.call_of(Library(program.text("answer")));
  problem.renew_all();
  Stopwatch(/*head_start=*/false).time(call);
  const std::string fault = problem.fault(Side::answer);
  if (!fault.empty()) program.log({"wrong", "answer", fault});
}

template <class Job>
constexpr bool has_cases = std::is_constructible_v<Job, int, const std::string&>;

template <class Job>
Cost cost_of(double size, const std::string& kind = "") {
  if constexpr (has_cases<Job>) {
    return Job::cost(size, kind);
  } else {
    if (!kind.empty()) throw std::runtime_error("the sweep has a case, but the Problem's constructor takes none");
    return Job::cost(size);
  }
}

template <class Job>
Job make_job(long long size, const std::string& kind = "") {
  if constexpr (has_cases<Job>) {
    return Job(size, kind);
  } else {
    return Job(size);
  }
}

/// The bytes that a job may take.
inline double usable_memory() {
  size_t free_bytes = 0, all_bytes = 0;
  require(cudaMemGetInfo(&free_bytes, &all_bytes));
  return 0.8 * free_bytes;
}

template <class Job>
void run_sweep(const Program& program) {
  Match match(program, /*brief=*/true);
  for (int point = 0; point < program.number("points"); ++point) {
    const long long size = program.number("size" + std::to_string(point));
    const std::string& kind = program.text("case" + std::to_string(point));
    program.log({"point"});
    const Cost cost = cost_of<Job>(size, kind);
    if (cost.memory > usable_memory()) {
      program.log({"too-large"});
      continue;
    }
    Job job = make_job<Job>(size, kind);
    if (!match.play(job, size, cost)) break;
  }
  match.log_what_was_used();
}

/// The whole of a timing program's main. `Job` is its Problem.
template <class Job>
int run_challenge(int argc, char** argv) {
  const Program program(argc, argv);
  return program.run([&] {
    if (program.has("points")) return run_sweep<Job>(program);
    long long size = program.number("size");
    if (!program.has("runs")) {
      next_known_seed = 1;
      program.log(
          {"work", std::to_string(cost_of<Job>(size).work), std::to_string(cost_of<Job>(program.number("real")).work)});
      Job job = make_job<Job>(size);
      return call_once(program, job);
    }
    Match match(program);
    while (size > 64 && cost_of<Job>(size).memory > usable_memory()) size /= 2;

    const auto play = [&](long long at) {
      Job job = make_job<Job>(at);
      return match.play(job, at, cost_of<Job>(at));
    };
    if (play(size) && program.has("awkward")) play(size + program.number("awkward"));
    match.log_what_was_used();
  });
}

}  // namespace timing
