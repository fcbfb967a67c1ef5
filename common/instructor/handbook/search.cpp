#include "instructor/handbook/search.hpp"

#include <fmt/format.h>

#include "instructor/handbook/page.hpp"
#include "report/html/page.hpp"
#include "support/markdown.hpp"
#include "support/text.hpp"

namespace cudalab::handbook {
namespace {

/// The index has a file for each first letter, numbered by its place in this list.
std::string indexed_letters(const fs::path& search) {
  constexpr std::string_view opening = "0: \"";
  const std::string script = read_file(search / "searchdata.js");
  const std::size_t start = script.find(opening) + opening.size();
  return script.substr(start, script.find('"', start) - start);
}

std::vector<std::string> headings_of(const std::string& page) {
  std::vector<std::string> headings;
  for (const MarkdownBlock& block : split_markdown(page)) {
    for (const std::string& line : split_lines(block.language ? "" : block.text)) {
      if (line.starts_with("##")) headings.push_back(line);
    }
  }
  return headings;
}

std::string script_text(std::string_view text) { return replace_all(report::html_text(trim(text)), "\\", "&#92;"); }

}  // namespace

void add_headings_to_search(const editions::Edition& edition, const fs::path& site) {
  constexpr std::size_t shortest_word = 4;
  const std::string letters = indexed_letters(site / "search");
  std::map<std::size_t, std::string> additions;
  int number = 0;
  for (const auto& [path, file] : edition) {
    const std::string page = page_name(path);
    if (!path.ends_with(".md") || !fs::exists(site / (page + ".html"))) continue;
    for (const std::string& heading : headings_of(file.content)) {
      const std::string anchor = heading_anchor(heading);
      const std::string title = script_text(replace_all(heading.substr(heading.find(' ') + 1), "`", ""));
      for (const std::string& word : split_lines(replace_all(anchor, "-", "\n"))) {
        const std::size_t letter = word.size() < shortest_word ? std::string::npos : letters.find(word.front());
        if (letter == std::string::npos) continue;
        additions[letter] +=
            fmt::format("searchData.push(['{0}_h{1}',['{2}',['../{3}.html#{3}-{4}',1,'{5}']]]);\n",
                        replace_all(word, "_", "_5f"), ++number, title, page, anchor, script_text(path));
      }
    }
  }
  for (const auto& [letter, entries] : additions) {
    const fs::path script = site / "search" / fmt::format("all_{:x}.js", letter);
    write_file(script, read_file(script) + entries);
  }
}

}  // namespace cudalab::handbook
