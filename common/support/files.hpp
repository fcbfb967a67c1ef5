#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cudalab::inline support {

namespace fs = std::filesystem;

/// The first `limit` bytes of a regular file, or nothing if there is none to read.
std::optional<std::string> try_read_file(const fs::path& file, std::size_t limit = std::string::npos);

/// Throws SetupError if the file cannot be read.
std::string read_file(const fs::path& file);

/// Makes the folder if need be. Throws SetupError if the file cannot be written.
void write_file(const fs::path& file, std::string_view content);

/// Makes the folder if need be, and says whether files can be written in it.
bool ensure_writable(const fs::path& folder);

/// Throws SetupError, saying that the disk is full, unless so many bytes can be written in the folder.
void require_room(const fs::path& folder, std::size_t bytes);

/// Whether `path` is `folder` or lies below it, judging by their names alone.
bool lies_in(const fs::path& path, const fs::path& folder);

/// Like write_file, but a reader or a crash meets the old content or the new, never a part.
void replace_file(const fs::path& file, std::string_view content);

/// The shorter of the path from the current folder and the absolute one.
std::string display_path(const fs::path& file);

/// A private folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  const char* tracked_ = nullptr;
};

/// Waits for an exclusive lock, which shuts out other threads and processes, the flock command included.
class FileLock {
 public:
  explicit FileLock(const fs::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace cudalab::inline support
