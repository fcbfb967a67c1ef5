#pragma once

#include <map>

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

struct Counting {
  Counted counted{};
  std::optional<Judgement> fault{};
};

/// One call on the simulator, at the challenge's small size.
Counting count_answer(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Built& program,
                      const Built& answer);

/// `answers` holds the finished tasks and their variants, by name.
Log run_experiment(const toolchain::Toolchain& toolchain, const Built& program,
                   const std::map<std::string, Built>& answers);

}  // namespace cudalab::speed
