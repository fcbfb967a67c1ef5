#include "instructor/editions/update.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::editions {
namespace {

/// The fingerprint that each file had when it was handed out.
using Record = std::map<std::string, std::string>;

constexpr std::string_view record_header = "format 1";

Record read_record(const fs::path& file) {
  const std::vector<std::string> lines = split_lines(read_file(file));
  if (lines.empty() || trim(lines.front()) != record_header) {
    throw SetupError(fmt::format("{}:1: this cudalab reads `{}` only. Choose a new folder, and copy your work there",
                                 display_path(file), record_header));
  }
  Record record;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    const std::string line(trim(lines[index]));
    const std::size_t space = line.find(' ');
    if (space == std::string::npos) continue;
    const fs::path path = fs::path(line.substr(space + 1)).lexically_normal();
    if (path.is_relative() && *path.begin() != "..") record[path] = line.substr(0, space);
  }
  return record;
}

std::string record_of(const Edition& edition) {
  std::string text = fmt::format("{}\n", record_header);
  for (const auto& [path, file] : edition) text += fmt::format("{} {}\n", fingerprint(file.content), path);
  return text;
}

void claim_empty_folder(const fs::path& folder) {
  if (!ensure_writable(folder)) throw SetupError(fmt::format("cannot write to the folder {}", folder.string()));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename() == ".git") continue;
    throw SetupError(fmt::format("{} holds {}, and is no edition of the course. Name a new or empty folder",
                                 folder.string(), entry.path().filename().string()));
  }
  write_file(folder / course::edition_record, record_of({}));
}

bool is_there(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

bool has_fingerprint(const fs::path& file, const std::string& expected) {
  const std::optional<std::string> content = fs::is_symlink(file) ? std::nullopt : try_read_file(file);
  return content && fingerprint(*content) == expected;
}

void put(const fs::path& path, const EditionFile& file) {
  replace_file(path, file.content);
  if (!file.executable) return;
  fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
}

/// Keeps the student's version of a file that the course has changed, and says where the course's is.
std::string keep_both(const fs::path& folder, const std::string& path, const EditionFile& file) {
  if (!file.task.empty()) {
    return fmt::format("Kept your {}, although its starter has changed. ./cudalab reset {} gives the new one.", path,
                       file.task);
  }
  std::string beside = path + ".new";
  for (int number = 2; is_there(folder / beside) && try_read_file(folder / beside) != file.content; ++number) {
    beside = fmt::format("{}.{}.new", path, number);
  }
  put(folder / beside, file);
  return fmt::format("Kept your {}. The course's new version is {}.", path, beside);
}

void remove_with_empty_folders(const fs::path& folder, fs::path path) {
  std::error_code not_empty;
  while (!path.empty() && fs::remove(folder / path, not_empty)) {
    path = path.parent_path();
    if (fs::is_symlink(folder / path)) return;
  }
}

}  // namespace

Update write_edition(const Edition& edition, const fs::path& folder) {
  if (!fs::exists(folder / course::edition_record)) claim_empty_folder(folder);
  Record earlier = read_record(folder / course::edition_record);
  Update update{.first = earlier.empty()};

  for (const auto& [path, handed_out] : earlier) {
    if (edition.contains(path) || !is_there(folder / path)) continue;
    if (has_fingerprint(folder / path, handed_out)) {
      remove_with_empty_folders(folder, path);
      ++update.removed;
    } else {
      update.notes.push_back(fmt::format("Kept your {}, which is no longer part of the course.", path));
    }
  }
  for (const auto& [path, file] : edition) {
    const fs::path there = folder / path;
    if (try_read_file(there) == file.content) {
      if (file.executable && !read_edition_file(there).executable) put(there, file);
    } else if (!is_there(there) || has_fingerprint(there, earlier[path])) {
      put(there, file);
      ++update.written;
    } else if (earlier[path] != fingerprint(file.content)) {
      update.notes.push_back(keep_both(folder, path, file));
    }
  }
  replace_file(folder / course::edition_record, record_of(edition));
  return update;
}

}  // namespace cudalab::editions
