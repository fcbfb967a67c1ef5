#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <memory>

#include "instructor/editions/gradescope.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::editions {
namespace {

constexpr std::string_view setup_script =
#include "setup.sh.inc"
    ;
constexpr std::string_view run_script =
#include "run_autograder.sh.inc"
    ;

la_ssize_t append_to_string(archive* /*writer*/, void* text, const void* bytes, std::size_t count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  return count;
}

}  // namespace

fs::path extra_tests_in_autograder(const course::Lab& lab) {
  return fs::path("course/tests") / lab.name / "extra-tests";
}

Edition gradescope_autograder(const course::Lab& lab, const Edition& edition, const fs::path& extra_tests,
                              const std::string& visibility) {
  Edition files = {{"setup.sh", {std::string(setup_script), true}},
                   {"run_autograder", {replace_all(run_script, "@VISIBILITY@", visibility), true}},
                   {"not-graded.json", {gradescope_results(not_yet_graded(lab.tasks), visibility)}}};
  for (const auto& [path, file] : edition) files["course/" + path] = file;
  if (extra_tests.empty()) return files;
  const fs::path folder = extra_tests_in_autograder(lab);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(extra_tests)) {
    const fs::path path = entry.path().lexically_relative(extra_tests);
    if (entry.is_regular_file()) files[folder / path] = read_edition_file(entry);
    // The build takes only the .cpp files of the lab's own folder.
    if (path.has_parent_path() || path.extension() != ".cpp" || path.stem().extension() == ".adapter") continue;
    files[folder.string() + "-" + path.string()] = {
        fmt::format("#include \"{}\"\n", (folder.filename() / path).string())};
  }
  return files;
}

std::string zipped(const Edition& files) {
  constexpr std::time_t fixed_date = 1'700'000'000;  // so that the same course gives the same zip
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(), archive_write_free);
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const char* cause = archive_error_string(writer.get());
    throw SetupError(fmt::format("cannot make the zip: {}", cause == nullptr ? "libarchive gave no cause" : cause));
  };
  require(archive_write_set_format_zip(writer.get()) == ARCHIVE_OK);
  require(archive_write_set_bytes_in_last_block(writer.get(), 1) == ARCHIVE_OK);
  require(archive_write_open(writer.get(), &bytes, nullptr, append_to_string, nullptr) == ARCHIVE_OK);
  for (const auto& [path, file] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), file.content.size());
    archive_entry_set_mtime(entry.get(), fixed_date, 0);
    require(archive_write_header(writer.get(), entry.get()) == ARCHIVE_OK);
    require(archive_write_data(writer.get(), file.content.data(), file.content.size()) >= 0);
  }
  require(archive_write_close(writer.get()) == ARCHIVE_OK);
  return bytes;
}

}  // namespace cudalab::editions
