#pragma once

namespace cudalab::runtime {

/// Turns the host's faults on device, managed and pinned memory into findings, and saves the report on a crash or
/// Ctrl-C.
void install_signal_handlers();

}  // namespace cudalab::runtime
