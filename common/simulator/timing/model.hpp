#pragma once

#include "protocol/profile.hpp"
#include "simulator/timing/recorder.hpp"

namespace cudalab::timing {

/// Bytes of a region of device memory. A null region stands for the host's.
struct Span {
  const machine::Region* region = nullptr;
  std::uint64_t offset = 0;
};

struct Prediction {
  Profile profile;
  double share_of_card;    ///< what it leaves to kernels of other streams is the rest
  double prologue_us = 0;  ///< the part that a programmatic dependent launch can overlap with the previous kernel
};

/// The performance model of one device. docs/predictions.md describes it.
class Model {
 public:
  explicit Model(Card card) : card_(std::move(card)), l2_(card_.timing) {}

  const Card& card() const { return card_; }
  L2Cache& l2() { return l2_; }

  /// The observer for a launch.
  Recorder record(KernelCode& code, const machine::Kernel& kernel, const machine::LaunchShape& shape);
  Prediction predict(const Recorder& recorder, KernelCode& code, const machine::Kernel& kernel,
                     const machine::LaunchShape& shape);

  /// The microseconds of a copy within the device or, without a source, of a fill.
  double move_on_device(Span to, Span from, std::uint64_t bytes);
  /// The microseconds of a copy that has the host at one end or both.
  double move_over_bus(Span to, std::uint64_t bytes, bool pageable);

 private:
  Prediction replay_launch(const Recorder& recorder, KernelCode& code, const machine::Kernel& kernel,
                           const machine::LaunchShape& shape) const;
  DramTraffic stream_through_l2(Span to, Span from, std::uint64_t bytes);

  Card card_;
  L2Cache l2_;
  FirstReads first_reads_;
  std::map<std::array<std::uint64_t, 3>, Prediction> recent_;  ///< programs repeat their launches
};

}  // namespace cudalab::timing
