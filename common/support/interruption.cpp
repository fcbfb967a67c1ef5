#include "support/interruption.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <deque>
#include <mutex>

namespace cudalab::inline support {
namespace {

constexpr std::size_t most_tracked = 1024;

/// A set in a form that a signal handler may read. 0 is a free slot.
template <class T>
using Slots = std::array<std::atomic<T>, most_tracked>;

Slots<pid_t> live_groups;
Slots<const char*> live_folders;

template <class T>
void replace_slot(Slots<T>& slots, T old_value, T new_value) {
  for (std::atomic<T>& slot : slots) {
    if (T expected = old_value; slot.compare_exchange_strong(expected, new_value)) return;
  }
}

/// Takes a signal's name and then folders. A child that is still ending may write into a folder while it is removed.
constexpr const char* removal_script = R"(trap '' INT TERM HUP
PATH=$PATH:/usr/bin:/bin
for try in 1 2 3; do sleep 0.1; rm -rf -- "$@" 2>/dev/null && break; done
trap - "$0"
kill -s "$0" $$)";

}  // namespace

void track_group(pid_t leader) { replace_slot(live_groups, 0, leader); }

void untrack_group(pid_t leader) { replace_slot(live_groups, leader, 0); }

const char* track_folder(const std::string& path) {
  // Never freed: the handler may be reading a name while another thread gives up its folder.
  static auto& names = *new std::deque<std::string>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const char* name = names.emplace_back(path).c_str();
  replace_slot<const char*>(live_folders, nullptr, name);
  return name;
}

void untrack_folder(const char* tracked) { replace_slot<const char*>(live_folders, tracked, nullptr); }

void tidy_up_and_end(int signal) {
  const char* name = signal == SIGINT ? "INT" : signal == SIGTERM ? "TERM" : "HUP";
  constexpr std::size_t fixed_words = 4;
  std::array<const char*, fixed_words + most_tracked + 1> words{"sh", "-c", removal_script, name};
  std::size_t count = fixed_words;
  for (const char* folder : live_folders) {
    if (folder != nullptr) words[count++] = folder;
  }
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, signal);
  for (const pid_t leader : live_groups) {
    if (leader != 0) kill(-leader, SIGTERM);
  }
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  // A handler cannot walk folders, but it may exec. That also stops the other threads before they write any more.
  if (count > fixed_words) execv("/bin/sh", const_cast<char**>(words.data()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace cudalab::inline support
