#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>

#include "support/error.hpp"
#include "support/interruption.hpp"
#include "support/spawn.hpp"
#include "support/text.hpp"
#include "support/usage.hpp"

namespace cudalab::inline support {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int poll_milliseconds = 20;
constexpr double seconds_to_report = 2;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

/// Holds one wait for a child to its limits.
class Watchdog {
 public:
  Watchdog(pid_t id, const Limits& limits) : id_(id), limits_(limits) {}

  std::optional<Ending> passed_limit(std::uint64_t printed) {
    if (limits_.output_bytes > 0 && printed > limits_.output_bytes) return Ending::too_much_output;
    if (seconds_since(last_look_) * 1000 < poll_milliseconds) return std::nullopt;
    last_look_ = Clock::now();
    const TreeUsage usage = usage_of_tree(id_);
    queued_ = std::max(queued_, usage.seconds_queued - queued_before_);
    // A program can also make itself wait, by starting threads, so the allowance has an end.
    const double seconds = seconds_since(start_) - std::min(queued_, most_slowdown * limits_.seconds);
    if (limits_.processes > 0 && usage.processes.size() > limits_.processes) return Ending::too_many_processes;
    if (limits_.memory_bytes > 0 && usage.resident_bytes > limits_.memory_bytes) return Ending::too_much_memory;
    if (limits_.folder_bytes > 0 && holds_more_than(limits_.folder, limits_.folder_bytes, most_files)) {
      return Ending::too_much_written;
    }
    if (limits_.seconds > 0 && seconds > limits_.seconds) return Ending::timeout;
    return std::nullopt;
  }

 private:
  static constexpr double most_slowdown = 30;

  pid_t id_;
  Limits limits_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_look_ = start_;
  double queued_before_ = usage_of_tree(id_).seconds_queued;
  double queued_ = 0;
};

/// Keeps the start of one of the child's streams.
struct Capture {
  /// Reads what is ready, but not for ever. Stops watching the stream at its end.
  void drain(pollfd& stream) {
    std::array<char, 1 << 16> block;
    for (int round = 0; round < 64 && stream.fd >= 0; ++round) {
      const ssize_t count = read(stream.fd, block.data(), block.size());
      if (count == 0) stream.fd = -1;
      if (count <= 0) return;
      text.append(block.data(), std::min<std::size_t>(count, most_bytes - text.size()));
      total += count;
    }
  }

  std::string kept() const { return total > text.size() ? text + "\n[only the first 1 MiB was kept]\n" : text; }

  std::size_t most_bytes = mebibyte;
  std::string text{};
  std::uint64_t total = 0;
};

Outcome outcome_of(int status, bool wrapped = false) {
  // A sandbox reports a signal as a shell does.
  const int relayed = wrapped && WIFEXITED(status) ? WEXITSTATUS(status) - 128 : 0;
  if (relayed > 0 && relayed <= SIGSYS) return {Ending::signalled, relayed, {}, {}};
  if (WIFSIGNALED(status)) return {Ending::signalled, WTERMSIG(status), {}, {}};
  return {Ending::exited, WEXITSTATUS(status), {}, {}};
}

volatile std::sig_atomic_t was_interrupted = 0;

int reap(pid_t id) {
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

}  // namespace

void append(Command& command, const std::vector<std::string>& words) {
  command.words.insert(command.words.end(), words.begin(), words.end());
}

Process::Process(Command command) : wrappers_(command.wrappers) {
  if (command.own_temporary_folder && !command.environment.contains("TMPDIR")) {
    command.environment["TMPDIR"] = temporary_.emplace().path();
  }
  std::array<int, 2> output{}, errors{}, channel{}, record{};
  // The record is no pipe, since /proc would let the child open a pipe's other end and take back what it wrote.
  if (pipe2(output.data(), O_CLOEXEC) != 0 || pipe2(errors.data(), O_CLOEXEC) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, record.data()) != 0) {
    throw SetupError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  }
  descriptors_ = {output[0], errors[0], channel[0], record[0]};
  for (const int descriptor : descriptors_) fcntl(descriptor, F_SETFL, O_NONBLOCK);
  const ChildDescriptors theirs = {open("/dev/null", O_RDONLY | O_CLOEXEC), output[1], errors[1], channel[1],
                                   record[1]};
  try {
    id_ = spawn(command, theirs);
    track_group(id_);
  } catch (const SetupError&) {
    for (const int descriptor : theirs) close(descriptor);
    for (const int descriptor : descriptors_) close(descriptor);
    throw;
  }
  for (const int descriptor : theirs) close(descriptor);
}

Process::~Process() {
  if (id_ != 0) end_and_reap();
  for (const int descriptor : descriptors_) close(descriptor);
}

void Process::prompt() { send(descriptors_[2], "", 1, MSG_NOSIGNAL); }

bool Process::has_ended() const {
  siginfo_t state{};
  // Left unreaped, so that no other process can take its id before its group is killed.
  return waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

/// Not yet SIGKILL: the simulator answers this with the line that was running.
void Process::abort_program() const {
  const std::vector<pid_t> processes = usage_of_tree(id_).processes;
  kill(wrappers_ < processes.size() ? processes[wrappers_] : id_, SIGABRT);
}

int Process::end_and_reap() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  untrack_group(id_);
  const int status = reap(id_);
  id_ = 0;
  return status;
}

Outcome Process::wait(const Limits& limits, const std::function<void(const std::string&)>& watch) {
  std::array<pollfd, 4> streams{};
  for (std::size_t i = 0; i < streams.size(); ++i) streams[i] = {descriptors_[i], POLLIN, 0};
  Capture output, errors, channel, record{most_record_bytes};
  Limits with_wrappers = limits;
  if (limits.processes > 0) with_wrappers.processes += wrappers_;
  Watchdog watchdog(id_, with_wrappers);

  std::optional<Ending> stopped;
  Clock::time_point stopped_at;
  for (bool ended = false; !ended;) {
    poll(streams.data(), streams.size(), streams[0].fd < 0 ? 1 : poll_milliseconds);
    ended = has_ended();
    channel.drain(streams[2]);  // first, so that all that was printed before a reply is read with it
    const std::uint64_t seen = output.total;
    output.drain(streams[0]);
    if (watch && output.total > seen) watch(output.text);
    errors.drain(streams[1]);
    record.drain(streams[3]);
    if (stopped) {
      ended = ended || (stopped != Ending::timeout && stopped != Ending::too_much_output) ||
              seconds_since(stopped_at) > seconds_to_report;
    } else if (channel.total > 0) {
      return {Ending::replied, 0, output.kept(), errors.kept(), std::move(record.text)};
    } else if (!ended) {
      stopped = watchdog.passed_limit(output.total + errors.total);
      stopped_at = Clock::now();
      if (stopped) abort_program();
    }
  }
  const Outcome end = outcome_of(end_and_reap(), wrappers_ > 0);
  return {stopped.value_or(end.ending), end.code, output.kept(), errors.kept(), std::move(record.text)};
}

Outcome run_captured(const Command& command, const Limits& limits) {
  Process process(command);
  Outcome outcome = process.wait(limits);
  while (outcome.ending == Ending::replied) outcome = process.wait(limits);
  return outcome;
}

Outcome run_attached(const Command& command) {
  std::fflush(nullptr);
  const pid_t child = spawn(command, std::nullopt);
  was_interrupted = 0;
  const auto previous = std::signal(SIGINT, [](int) { was_interrupted = 1; });
  Outcome outcome = outcome_of(reap(child));
  std::signal(SIGINT, previous);
  outcome.interrupted = was_interrupted != 0;
  return outcome;
}

void end_children_when_interrupted() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, tidy_up_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<fs::path> folders_in(const char* variable) {
  const std::vector<std::string> names = split_lines(replace_all(environment_variable(variable), ":", "\n"));
  return {names.begin(), names.end()};
}

std::optional<fs::path> find_program(const std::string& name) {
  for (const fs::path& folder : folders_in("PATH")) {
    if (access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

std::string prepended_to(const char* variable, const fs::path& folder) {
  const std::string present = environment_variable(variable);
  return present.empty() ? folder.string() : folder.string() + ":" + present;
}

}  // namespace cudalab::inline support
