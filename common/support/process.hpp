#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace cudalab::inline support {

inline constexpr std::uint64_t mebibyte = 1 << 20;
inline constexpr std::size_t most_processes = 64;
inline constexpr std::size_t most_files = 1000;
/// Where a Process's child writes its record: what it has written there, it can neither read nor change.
inline constexpr int record_descriptor = 4;
inline constexpr std::size_t most_record_bytes = 128 * mebibyte;

struct Command {
  std::vector<std::string> words{};                  ///< The program, found through PATH, and its arguments.
  fs::path directory{};                              ///< Empty for the current one.
  std::map<std::string, std::string> environment{};  ///< Added to ours.
  int cpu_seconds_each = 0;                          ///< For it and each process that it starts. 0 is no limit.
  std::uint64_t data_bytes_each = 0;
  bool inherits_environment = true;
  int wrappers = 0;                   ///< The processes of a sandbox that stand between us and the program.
  bool own_temporary_folder = false;  ///< Gives a Process a TMPDIR that ends with it, unless `environment` has one.
};

void append(Command& command, const std::vector<std::string>& words);

/// 0 is no limit. Time spent waiting for a free core does not count, so a busy machine times nobody out.
struct Limits {
  double seconds = 0;
  std::uint64_t memory_bytes = 0;  ///< Of the child and all that it starts.
  std::uint64_t output_bytes = 0;
  std::size_t processes = 0;
  fs::path folder{};  ///< Where it writes, if that is to be limited.
  std::uint64_t folder_bytes = 0;
};

enum class Ending {
  exited,
  signalled,
  timeout,
  too_much_output,
  too_much_memory,
  too_many_processes,
  too_much_written,
  replied
};

struct Outcome {
  Ending ending = Ending::exited;
  int code = 0;        ///< The exit status or the signal.
  std::string output;  ///< The first MiB, and a note if there was more.
  std::string errors;
  std::string record{};      ///< The first most_record_bytes.
  bool interrupted = false;  ///< Ctrl-C was pressed while it ran attached.

  bool succeeded() const { return ending == Ending::exited && code == 0; }
};

/// A child with no keyboard, captured output and a channel on descriptor 3. It and its children end with this object.
class Process {
 public:
  /// Throws SetupError if the program cannot be started.
  explicit Process(Command command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Sends a byte down the channel.
  void prompt();
  /// Waits until the child ends, passes a limit or sends a byte back. Only after a reply may it be waited for again.
  /// `watch` is given all the output so far, each time there is more.
  Outcome wait(const Limits& limits, const std::function<void(const std::string&)>& watch = {});

 private:
  bool has_ended() const;
  void abort_program() const;
  int end_and_reap();

  std::optional<TemporaryFolder> temporary_;
  pid_t id_ = 0;
  std::size_t wrappers_;
  std::array<int, 4> descriptors_{};  ///< Output, errors, the channel and the record.
};

Outcome run_captured(const Command& command, const Limits& limits = {});

/// Runs with our own input and output. Ctrl-C ends the child alone, so that its caller can still report.
Outcome run_attached(const Command& command);

/// Has Ctrl-C and SIGTERM end every Process too, and remove every TemporaryFolder. A Process leads a process
/// group, which the terminal does not reach.
void end_children_when_interrupted();

/// Empty if it is not set.
std::string environment_variable(const char* name);

/// The entries of the search path in this environment variable.
std::vector<fs::path> folders_in(const char* variable);

/// The first program of this name on PATH.
std::optional<fs::path> find_program(const std::string& name);

/// `folder`, then whatever the search path in this environment variable holds.
std::string prepended_to(const char* variable, const fs::path& folder);

}  // namespace cudalab::inline support
