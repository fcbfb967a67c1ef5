#pragma once

#include <map>

#include "protocol/settings.hpp"
#include "speed/builds.hpp"
#include "speed/judge.hpp"

/// \file
/// Runs of the timing programs, inside the toolchain's sandbox. Whatever is timed holds the machine's GpuLock.

namespace cudalab::speed {

/// What times a challenge.
struct Rig {
  Built program{};
  Built peer{};
};

/// Times an answer at the round size and, if asked, at the awkward one.
Judgement time_answer(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Rig& rig,
                      const Built& answer, bool also_awkward);

/// Times an answer at each point of the challenge's sweep, with fewer runs.
SweepJudgement time_sweep(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Rig& rig,
                          const Built& answer);

/// One call on the simulator.
struct SimulatedCall {
  std::optional<Judgement> fault{};
  Simulation report{};  ///< With only the call's own kernels and operations.
  double work = 0;      ///< In the manifest's unit.
  double real_work = 0;
  double elapsed_us = 0;  ///< From the first event to the end of the last operation.
};

SimulatedCall simulate_call(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Built& program,
                            const Built& answer, int size, const DeviceProfile& device);

/// `answers` holds the finished tasks and their variants, by name.
Log run_experiment(const toolchain::Toolchain& toolchain, const Built& program,
                   const std::map<std::string, Built>& answers);

}  // namespace cudalab::speed
