#include "toolchain/source.hpp"

#include <fmt/format.h>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::toolchain {
namespace {

constexpr std::size_t largest_source = 1 << 20;

std::string line_of(const std::string& text, int number) {
  const std::vector<std::string> lines = split_lines(text);
  return number >= 1 && static_cast<std::size_t>(number) <= lines.size() ? std::string(trim(lines[number - 1])) : "";
}

}  // namespace

Source make_source(const std::string& name, const std::string& shown, std::string bytes) {
  Source source{name, shown, ""};
  if (bytes.size() > largest_source) {
    source.refusal = fmt::format("{} is larger than the limit of 1 MiB", shown);
    return source;
  }
  const std::optional<DecodedText> decoded = decode_text(std::move(bytes));
  if (!decoded) {
    source.refusal = fmt::format("{} is not a text file, or not one saved as UTF-8", shown);
    return source;
  }
  const auto& [text, encoding] = *decoded;
  if (encoding != nullptr) {
    source.repairs.push_back(fmt::format(
        "{} is saved as {}, so a converted copy was used. Save it as UTF-8 to build it by hand.", shown, encoding));
  }

  const std::string byte_order_mark = "\uFEFF";
  const std::string plain = replace_all(replace_all(replace_all(text, byte_order_mark, ""), "\r\n", "\n"), "\r", "\n");
  source.text = replace_all(replace_all(replace_all(plain, "\u00A0", " "), "\u202F", " "), "\u200B", "");
  if (source.text != plain) {
    source.repairs.push_back(fmt::format(
        "{} holds no-break or zero-width spaces, as text pasted from a web page does. nvcc refuses them, so a copy "
        "without them was used.",
        shown));
  }
  return source;
}

Source read_source(const fs::path& file, const std::string& name, const std::string& shown) {
  std::optional<std::string> bytes = try_read_file(file, largest_source + 1);
  if (!bytes) throw SetupError(fmt::format("cannot read {}: it is missing, or not a file", shown));
  return make_source(name, shown, std::move(*bytes));
}

void resolve_locations(std::vector<Location>& locations, const std::vector<Source>& sources) {
  for (Location& location : locations) {
    const std::string name = fs::path(location.file).filename();
    bool is_copy = false;
    for (const Source& source : sources) {
      if (source.name != name) continue;
      location.file = source.shown;
      location.source = line_of(source.text, location.line);
      is_copy = true;
    }
    if (is_copy) continue;
    std::error_code gone;
    const fs::path header = fs::canonical(location.file, gone);
    if (gone) continue;
    location.file = display_path(header);
    location.source = line_of(try_read_file(header, largest_source).value_or(""), location.line);
  }
}

}  // namespace cudalab::toolchain
