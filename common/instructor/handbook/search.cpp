#include "instructor/handbook/search.hpp"

#include <fmt/format.h>

#include "instructor/handbook/page.hpp"
#include "instructor/markdown/markdown.hpp"
#include "protocol/json.hpp"
#include "report/html/markup.hpp"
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

/// A string of JavaScript that holds the text as HTML.
std::string script_text(std::string_view text) { return dump(report::Markup(text).str()); }

}  // namespace

void add_headings_to_search(const editions::Edition& edition, const fs::path& site) {
  constexpr std::size_t shortest_word = 4;
  const std::string letters = indexed_letters(site / "search");
  std::map<std::size_t, std::string> additions;
  int number = 0;
  for (const auto& [path, file] : edition) {
    const std::string page = page_name(path);
    if (!path.ends_with(".md") || !fs::exists(site / (page + ".html"))) continue;
    for (const markdown::Block& heading : markdown::parse(file.content)) {
      if (heading.level < 2) continue;
      const std::string& anchor = heading.anchor;
      const std::string title = script_text(heading.text);
      for (const std::string& word : split_lines(replace_all(anchor, "-", "\n"))) {
        const std::size_t letter = word.size() < shortest_word ? std::string::npos : letters.find(word.front());
        if (letter == std::string::npos) continue;
        additions[letter] +=
            fmt::format("searchData.push(['{0}_h{1}',[{2},['../{3}.html#{3}-{4}',1,{5}]]]);\n",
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
