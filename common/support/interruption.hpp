#pragma once

#include <sys/types.h>

#include <string>

/// \file
/// Tidying up after Ctrl-C, when no destructor runs.

namespace cudalab::inline support {

/// Process and TemporaryFolder enter what they own here, for as long as they own it.
void track_group(pid_t leader);
void untrack_group(pid_t leader);
/// Returns what untrack_folder needs.
const char* track_folder(const std::string& path);
void untrack_folder(const char* tracked);

/// A handler. Ends the tracked groups, removes the tracked folders, and then ends this process by the same signal.
void tidy_up_and_end(int signal);

}  // namespace cudalab::inline support
