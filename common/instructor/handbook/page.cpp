#include "instructor/handbook/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "support/markdown.hpp"
#include "support/text.hpp"

namespace cudalab::handbook {
namespace {

std::string code_block(const std::string& text, bool coloured) {
  return coloured ? "@code{.cpp}\n" + text + "@endcode\n" : "@verbatim\n" + text + "@endverbatim\n";
}

/// Text in which Doxygen finds no command.
std::string literal(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) {
      safe += text.substr(at++, 2);  // Markdown's own escape
      continue;
    }
    if (contains("\\@#%\"$&<>", text.substr(at, 1)) || text.substr(at, 2) == "::") safe += '\\';
    safe += text[at];
  }
  return safe;
}

/// Between backquotes, Doxygen still drops a percent sign before a letter.
std::string code_span(std::string_view code) {
  return contains(code, "%") ? fmt::format("<code>{}</code>", literal(replace_all(code, "\\", "\\\\")))
                             : fmt::format("`{}`", code);
}

/// Doxygen takes a line that starts with "1024." for a list, even in the middle of a sentence.
void add_line(std::string& paragraph, const std::string& line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  const bool looks_numbered = digits > 0 && digits != std::string::npos && line[digits] == '.';
  const bool in_sentence = !paragraph.empty() && std::isdigit(static_cast<unsigned char>(paragraph.front())) == 0;
  if (looks_numbered && in_sentence && !line.starts_with("1. ")) paragraph.back() = ' ';
  paragraph += line + "\n";
}

class PageWriter {
 public:
  PageWriter(fs::path file, std::set<fs::path>& used) : file_(std::move(file)), used_(used) {}

  std::string prose(const std::string& text) {
    std::string page;
    std::string paragraph;  // gathered, since a link or code may span lines
    for (const std::string& line : split_lines(text)) {
      const std::string_view content = trim(line);
      const bool is_markup = content.starts_with("<details") || content.starts_with("</details") ||
                             content.starts_with("<summary") || content.starts_with("<a ");
      if (content.starts_with("<!--")) continue;
      if (!is_markup && !line.starts_with('#') && !content.empty()) {
        add_line(paragraph, line);
        continue;
      }
      page += spans(std::exchange(paragraph, ""));
      page += is_markup         ? fmt::format("\n@htmlonly[block]\n{}\n@endhtmlonly\n\n", with_own_anchors(line))
              : content.empty() ? "\n"
                                : heading(line);
    }
    return page + spans(paragraph);
  }

 private:
  std::string with_own_anchors(const std::string& markup) const {
    const std::string prefix = page_name(file_) + "-";
    return replace_all(replace_all(markup, " id=\"", " id=\"" + prefix), " name=\"", " name=\"" + prefix);
  }

  std::string heading(const std::string& line) {
    const std::size_t depth = std::min(line.find_first_not_of('#'), line.size());
    const std::string title = literal(replace_all(trim(line.substr(depth)), "`", ""));
    const std::string anchor = heading_anchor(line);
    const int repeats = anchors_[anchor]++;
    const std::string label =
        fmt::format("{}-{}{}", page_name(file_), anchor, repeats == 0 ? "" : fmt::format("-{}", repeats));
    if (depth == 1 && page_name(file_) == "index") return fmt::format("# {}\n", title);  // Doxygen names it itself
    if (depth == 1) return fmt::format("# {} {{#{}}}\n\n[TOC]\n", title, page_name(file_));
    // The title names the page, so the sections move up a level.
    return fmt::format("{} {} {{#{}}}\n", std::string(depth - 1, '#'), title, label);
  }

  std::string address(const std::string& written, bool is_figure) {
    if (contains(written, "://")) return written;
    const std::size_t hash = std::min(written.find('#'), written.size());
    const fs::path target = hash == 0 ? file_ : (file_.parent_path() / written.substr(0, hash)).lexically_normal();
    used_.insert(target);
    if (is_figure) return figure_name(target);
    const std::string page = page_name(target);
    return hash == written.size() ? page + ".html" : fmt::format("{0}.html#{0}-{1}", page, written.substr(hash + 1));
  }

  std::string spans(std::string_view text) {
    std::string page;
    while (!text.empty()) {
      const std::size_t special = std::min(text.find_first_of("`]"), text.size());
      page += plain(text.substr(0, special), page.empty());
      text.remove_prefix(special);
      const bool is_link = text.starts_with("](");
      const std::size_t end = text.find(is_link ? ')' : '`', 1);
      if (text.empty()) break;
      if (end == std::string_view::npos || (!is_link && text.front() == ']')) {
        page += text.front();
        text.remove_prefix(1);
        continue;
      }
      if (is_link) {
        const std::string written(text.substr(2, end - 2));
        page += fmt::format("]({})", address(written, written.ends_with(".svg") || written.ends_with(".png")));
      } else {
        page += code_span(text.substr(1, end - 1));
      }
      text.remove_prefix(end + 1);
    }
    return page;
  }

  /// The `>` of a quotation is Markdown's own.
  static std::string plain(std::string_view text, bool starts_line) {
    const std::string safe = replace_all(literal(text), "\n\\> ", "\n> ");
    return starts_line && safe.starts_with("\\> ") ? safe.substr(1) : safe;
  }

  fs::path file_;
  std::set<fs::path>& used_;
  std::map<std::string, int> anchors_;
};

}  // namespace

std::string page_name(const fs::path& file) {
  if (file == "README.md") return "index";
  std::string name = file.extension() == ".md" ? (file.parent_path() / file.stem()) : file;
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return name;
}

std::string figure_name(const fs::path& file) {
  return page_name(file.parent_path() / file.stem()) + file.extension().string();
}

std::string doxygen_page(const fs::path& file, const std::string& markdown, std::set<fs::path>& used) {
  PageWriter writer(file, used);
  std::string page;
  for (const MarkdownBlock& block : split_markdown(markdown)) {
    page += !block.language
                ? writer.prose(block.text)
                : code_block(block.text, block.language == "cuda" || block.language == "cpp" || block.language == "c");
  }
  return page;
}

std::string doxygen_listing(const fs::path& file, const std::string& source) {
  return fmt::format("# {} {{#{}}}\n\n{}", literal(file.string()), page_name(file), code_block(source + "\n", true));
}

}  // namespace cudalab::handbook
