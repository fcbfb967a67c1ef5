#include "support/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "support/error.hpp"

namespace cudalab::inline support {
namespace {

/// Above every descriptor that the child is given, so that placing one cannot overwrite another.
constexpr int spare_descriptors = 10;
/// Descriptors are given out lowest first, and we never have this many open. close_range needs a newer system.
constexpr int most_descriptors = 4096;

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  entries.reserve(command.environment.size());
  for (const auto& [name, value] : command.environment) entries.push_back(fmt::format("{}={}", name, value));
  for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
    if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.emplace_back(*entry);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

void limit(decltype(RLIMIT_CPU) resource, rlim_t soft, rlim_t hard) {
  const rlimit value{soft, hard};
  setrlimit(resource, &value);
}

/// Runs between fork and exec, so it must not allocate.
void prepare_child(const Command& command, std::optional<ChildDescriptors> descriptors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (command.cpu_seconds_each > 0) limit(RLIMIT_CPU, command.cpu_seconds_each, command.cpu_seconds_each + 1);
  if (command.data_bytes_each > 0) limit(RLIMIT_DATA, command.data_bytes_each, command.data_bytes_each);
  if (!descriptors) return;
  setpgid(0, 0);
  limit(RLIMIT_CORE, 0, 0);
  // A stream that another thread has open would otherwise stay open in the child, which may be a student's program.
  for (int descriptor = 0; descriptor < most_descriptors; ++descriptor) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  for (int& descriptor : *descriptors) descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, spare_descriptors);
  for (std::size_t target = 0; target < descriptors->size(); ++target) dup2((*descriptors)[target], target);
}

}  // namespace

pid_t spawn(const Command& command, const std::optional<ChildDescriptors>& descriptors) {
  std::vector<std::string> words = command.words;
  std::vector<std::string> environment = environment_of(command);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(environment);
  const auto refuse = [&](int error) {
    throw SetupError(fmt::format("cannot start {}: {}", words.front(), std::strerror(error)));
  };

  // A successful exec closes this pipe; a failed one sends errno down it.
  std::array<int, 2> failure{};
  if (pipe2(failure.data(), O_CLOEXEC) != 0) refuse(errno);
  const pid_t child = fork();
  if (child == 0) {
    const int report = fcntl(failure[1], F_DUPFD_CLOEXEC, spare_descriptors);
    prepare_child(command, descriptors);
    if (command.directory.empty() || chdir(command.directory.c_str()) == 0) execvpe(argv[0], argv.data(), envp.data());
    const int error = errno;
    _exit(write(report, &error, sizeof(error)) < 0 ? 126 : 127);
  }

  int error = child < 0 ? errno : 0;
  close(failure[1]);
  if (child > 0 && read(failure[0], &error, sizeof(error)) > 0) waitpid(child, nullptr, 0);
  close(failure[0]);
  if (error != 0) refuse(error);
  return child;
}

}  // namespace cudalab::inline support
