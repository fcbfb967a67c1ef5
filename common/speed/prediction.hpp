#pragma once

#include "speed/runs.hpp"

/// \file
/// A challenge's time at its real size, from two small calls on the simulator. docs/predictions.md has the method.

namespace cudalab::speed {

/// What `check` predicts for, and `bench` unless told otherwise.
inline constexpr const char* reference_card = "h200";

struct Forecast {
  std::optional<Judgement> fault{};
  Counted counted{};
  Predicted predicted{};
};

Forecast predict_answer(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Built& program,
                        const Built& answer, const std::string& card);

/// The rung and the points that a predicted time comes to.
grader::Outlook outlook_of(const Challenge& challenge, const Predicted& predicted);

}  // namespace cudalab::speed
