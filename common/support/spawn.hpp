#pragma once

#include <optional>

#include "support/process.hpp"

namespace cudalab::inline support {

/// What a child gets as its descriptors 0 to 4.
using ChildDescriptors = std::array<int, 5>;

/// Starts a child that is killed if the calling thread ends. Given descriptors, it has no others, and leads a process
/// group of its own; otherwise it shares our terminal. Throws SetupError if the program cannot be started.
pid_t spawn(const Command& command, const std::optional<ChildDescriptors>& descriptors);

}  // namespace cudalab::inline support
