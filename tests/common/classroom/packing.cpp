#include "packing.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <stdexcept>

#include "instructor/classroom/upload.hpp"

namespace cudalab {

std::string packed(const Items& items, const std::string& ending) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / ("packed" + ending);
  std::setlocale(LC_CTYPE, "C.UTF-8");  // so that names are marked as UTF-8
  archive* const writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, file.c_str());
  archive_write_open_filename(writer, file.c_str());
  for (const Item& item : items) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, item.name.c_str());
    archive_entry_set_mode(entry, 0644 | (item.link.empty() ? AE_IFREG : AE_IFLNK));
    archive_entry_set_size(entry, item.content.size());
    if (!item.link.empty()) archive_entry_set_symlink(entry, item.link.c_str());
    if (archive_write_header(writer, entry) < ARCHIVE_WARN) throw std::runtime_error("cannot pack " + item.name);
    archive_write_data(writer, item.content.data(), item.content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  std::setlocale(LC_CTYPE, "C");  // as in the tool
  return read_file(file);
}

void write_items(const fs::path& folder, const Items& items) {
  for (const Item& item : items) {
    fs::create_directories((folder / item.name).parent_path());
    item.link.empty() ? write_file(folder / item.name, item.content)
                      : fs::create_symlink(item.link, folder / item.name);
  }
}

Items under(const std::string& prefix, Items items) {
  for (Item& item : items) item.name.insert(0, prefix);
  return items;
}

const std::string& zip_bomb() {
  static const std::string bomb = [] {
    constexpr std::size_t each = 8 << 20;
    const std::string zeros = packed({{"zeros", std::string(each, '\0')}});
    Items copies;
    while (copies.size() * each <= classroom::most_unpacked_bytes)
      copies.push_back({std::to_string(copies.size()) + ".zip", zeros});
    return packed(copies);
  }();
  return bomb;
}

}  // namespace cudalab
