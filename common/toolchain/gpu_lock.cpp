#include "toolchain/gpu_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/error.hpp"

namespace cudalab::toolchain {

// FileLock cannot serve: it opens its file for writing, which only the user who made the file may do.
GpuLock::GpuLock() {
  constexpr const char* file = "/tmp/cudalab-gpu.lock";  // not TMPDIR, which differs from user to user
  constexpr int reading = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  descriptor_ = open(file, reading | O_CREAT | O_EXCL, 0444);
  if (descriptor_ >= 0) fchmod(descriptor_, 0444);  // whatever the umask
  if (descriptor_ < 0) descriptor_ = open(file, reading);
  if (descriptor_ < 0) throw SetupError(fmt::format("cannot lock {}: {}", file, std::strerror(errno)));
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
}

GpuLock::~GpuLock() { close(descriptor_); }

}  // namespace cudalab::toolchain
