#include "support/usage.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace cudalab::inline support {
namespace {

/// The second number in a file of /proc, or 0.
double second_number(const fs::path& file) {
  double first = 0;
  double second = 0;
  std::ifstream(file) >> first >> second;
  return second;
}

}  // namespace

TreeUsage usage_of_tree(pid_t root) {
  TreeUsage usage{.processes = {root}};
  for (std::size_t next = 0; next < usage.processes.size(); ++next) {
    const fs::path process = "/proc/" + std::to_string(usage.processes[next]);
    double pages = 0;
    std::error_code ended;
    for (fs::directory_iterator thread(process / "task", ended), end; thread != end; thread.increment(ended)) {
      // A first thread that has exited shows no memory, though the others still hold it.
      if (pages == 0) pages = second_number(thread->path() / "statm");
      usage.seconds_queued = std::max(usage.seconds_queued, second_number(thread->path() / "schedstat") / 1e9);
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) usage.processes.push_back(child);
    }
    usage.resident_bytes += static_cast<std::uint64_t>(pages) * sysconf(_SC_PAGESIZE);
  }
  return usage;
}

bool holds_more_than(const fs::path& folder, std::uint64_t bytes, std::size_t files) {
  constexpr std::uint64_t block_bytes = 512;
  std::uint64_t bytes_seen = 0;
  std::size_t files_seen = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    struct stat status{};
    if (lstat(entry->path().c_str(), &status) == 0) bytes_seen += status.st_blocks * block_bytes;
    if (++files_seen > files || bytes_seen > bytes) return true;
  }
  return error == std::errc::permission_denied;
}

}  // namespace cudalab::inline support
