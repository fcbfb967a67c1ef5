#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/simulation.hpp"

namespace cudalab::platforms {

/// The `stack_trace_format` that the log must be written in.
inline constexpr std::string_view thread_sanitizer_frames = "    #%n %s:%l";

/// The first mistake in ThreadSanitizer's log: the others mostly follow from it. `arrays` are the probe's events of
/// that kind, which give names to addresses.
std::optional<Finding> explain_thread_sanitizer_log(std::string_view log, const std::vector<Event>& arrays);

}  // namespace cudalab::platforms
