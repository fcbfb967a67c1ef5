#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "support/error.hpp"
#include "support/interruption.hpp"

namespace cudalab::inline support {
namespace {

bool means_full_disk(int error) { return error == ENOSPC || error == EDQUOT; }

[[noreturn]] void refuse_to_write(const fs::path& path, int error) {
  throw SetupError(fmt::format(
      "cannot write {}: {}", path.string(),
      means_full_disk(error) ? "the disk is full. Free some space there, and try again" : std::strerror(error)));
}

}  // namespace

std::optional<std::string> try_read_file(const fs::path& file, std::size_t limit) {
  std::error_code error;
  const std::size_t size = fs::file_size(file, error);  // also refuses pipes, which would block
  if (error) return std::nullopt;
  std::string content(std::min(size, limit), '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(content.data(), content.size())) return std::nullopt;
  return content;
}

std::string read_file(const fs::path& file) {
  std::optional<std::string> content = try_read_file(file);
  if (!content) throw SetupError(fmt::format("cannot read {}", display_path(file)));
  return std::move(*content);
}

void write_file(const fs::path& file, std::string_view content) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  std::ofstream stream(file, std::ios::binary);
  if (!stream.write(content.data(), content.size()).flush()) {
    refuse_to_write(file, errno);
  }
}

bool ensure_writable(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return !error && access(folder.c_str(), W_OK) == 0;
}

void require_room(const fs::path& folder, std::size_t bytes) {
  // Asking for the space also meets a quota, which the disk's free space does not show.
  const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  const int error = file < 0 || fallocate(file, 0, 0, bytes) != 0 ? errno : 0;
  close(file);
  if (means_full_disk(error)) refuse_to_write(folder, error);
  if (error != 0 && fs::space(folder).available < bytes) refuse_to_write(folder, ENOSPC);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path way = path.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

void replace_file(const fs::path& file, std::string_view content) {
  const fs::path unfinished = fmt::format("{}.{}.unfinished", file.string(), gettid());
  write_file(unfinished, content);
  fs::rename(unfinished, file);
}

std::string display_path(const fs::path& file) {
  const fs::path absolute = fs::absolute(file).lexically_normal();
  const std::string relative = absolute.lexically_relative(fs::current_path());
  return relative.size() < absolute.native().size() ? relative : absolute.string();
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "cudalab-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    refuse_to_write(pattern, errno);
  }
  path_ = pattern;
  tracked_ = track_folder(pattern);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  untrack_folder(tracked_);
}

FileLock::FileLock(const fs::path& file) : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw SetupError(fmt::format("cannot lock {}: {}", file.string(), std::strerror(errno)));
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace cudalab::inline support
