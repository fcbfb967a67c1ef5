#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/lab.hpp"

/// \file
/// What tests/NN-name/timing/ says. docs/benchmarks.md explains the fields.

namespace cudalab::speed {

struct Tier {
  int percent = 0;  ///< Of the peer's speed.
  int points = 0;
};

struct Rung {
  std::string name;
  double ms = 0;            ///< On the GPU.
  double predicted_ms = 0;  ///< An answer's prediction is held against this, so that the model's errors cancel.
};

/// What a real GPU took, for those who have none.
struct Recording {
  std::string card;
  double peer_ms = 0;
  std::vector<Rung> rungs;  ///< From the lowest to the solution.
};

/// One more size, shape or kind of input, which `bench --sweep` times.
struct SweepPoint {
  int size = 0;
  std::string kind{};   ///< The manifest's `case`, for the Problem's constructor.
  std::string shape{};  ///< In words, as in "2^20 keys, sorted".
};

/// The part of a card on which the `counted` size is simulated. The `predicted` size gets twice as much.
struct Slice {
  int sms = 1;        ///< A cluster needs more than one.
  int memory_of = 1;  ///< It has the L2 cache and the DRAM bandwidth of this many SMs.
  int part = 0;       ///< If set, it is the card divided by this instead. Both sizes get a whole card if this is 1.
  int rounds =
      1;  ///< On a whole card: the real call has this many rounds with fixed costs, and a simulated one has one.
};

/// How a task is timed.
struct Challenge {
  course::Task task{};
  fs::path program{};
  fs::path peer_file{};
  std::string peer{};
  std::vector<std::string> peer_libraries{};
  int size = 0;
  int awkward = 0;    ///< Added to the size, for the second timing.
  int counted = 0;    ///< The size for the simulator.
  int predicted = 0;  ///< The size from which the simulator predicts the time at `size`.
  int runs = 0;
  std::string shape{};  ///< With N for the size: "N x N floats".
  std::string unit{};
  int per = 1'000'000'000;    ///< The unit is this much work a second.
  std::vector<Tier> tiers{};  ///< In rising order.
  std::vector<Recording> recordings{};
  std::vector<SweepPoint> sweep{};
  Slice slice{};

  int max_points() const { return tiers.empty() ? 0 : tiers.back().points; }
  double rate(double work, double ms) const { return work / ms * 1000 / per; }
  /// As in "2^28 - 3 floats".
  std::string describe(long long size) const;
};

/// A task's file with one change, such as another value of a constant.
struct Variant {
  std::string name;
  std::string task;
  std::string replace;
  std::string with;
};

/// What a chart of an experiment says besides its times.
struct Captions {
  std::string title{};
  std::string about{};
  std::string x_label{};
  bool logarithmic_x = true;
  bool logarithmic_y = true;
};

struct Experiment {
  std::string lab{};
  std::string name{};
  Captions captions{};
  fs::path program{};
  std::vector<std::string> tasks{};  ///< Those that it calls: the lab's own by name, and others by id.
  std::vector<Variant> variants{};
  std::vector<std::string> libraries{};
  std::vector<std::string> flags{};

  std::string id() const { return lab.substr(0, 2) + "/" + name; }
  bool needs_gpu() const { return program.extension() == ".cu"; }
  bool uses(const std::string& task) const;
  std::string name_for(const course::Task& task) const { return task.lab == lab ? task.name : task.id(); }
};

/// Nothing if the task is not timed. A faulty manifest throws SetupError.
std::optional<Challenge> read_challenge(const fs::path& root, const course::Task& task);

/// In order of name.
std::vector<Experiment> read_experiments(const fs::path& root, const std::string& lab);

}  // namespace cudalab::speed
