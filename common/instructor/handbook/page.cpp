#include "instructor/handbook/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "instructor/markdown/markdown.hpp"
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
    if (contains("\\@#%\"$&<>", text.substr(at, 1)) || text.substr(at, 2) == "::") safe += '\\';
    safe += text[at];
  }
  return safe;
}

std::string heading(const markdown::Block& block, const std::string& page) {
  const std::string title = literal(block.text);
  if (block.level == 1 && page == "index") return fmt::format("# {}\n\n", title);  // Doxygen names it itself
  if (block.level == 1) return fmt::format("# {} {{#{}}}\n\n[TOC]\n\n", title, page);
  // The title names the page, so the sections move up a level.
  return fmt::format("{} {} {{#{}-{}}}\n\n", std::string(block.level - 1, '#'), title, page, block.anchor);
}

/// Doxygen passes it on untouched.
std::string html_block(std::string html, const std::string& page) {
  for (const std::string start : {" id=\"", " name=\""})
    html = replace_all(html, start, fmt::format("{}{}-", start, page));
  return "@htmlonly[block]\n" + replace_all(html, "<table>", "<table class=\"markdownTable\">") + "@endhtmlonly\n\n";
}

std::string address_in_site(const fs::path& file, const std::string& written, std::set<fs::path>& used) {
  if (contains(written, "://")) return written;
  const std::size_t hash = std::min(written.find('#'), written.size());
  const fs::path target = hash == 0 ? file : (file.parent_path() / written.substr(0, hash)).lexically_normal();
  used.insert(target);
  if (written.ends_with(".svg") || written.ends_with(".png")) return figure_name(target);
  const std::string page = page_name(target);
  return hash == written.size() ? page + ".html" : fmt::format("{0}.html#{0}-{1}", page, written.substr(hash + 1));
}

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

std::string doxygen_page(const fs::path& file, const std::string& text, std::set<fs::path>& used) {
  using Kind = markdown::Block::Kind;
  std::string page;
  for (const markdown::Block& block :
       markdown::parse(text, [&](std::string& link) { link = address_in_site(file, link, used); })) {
    if (block.nested || block.text.starts_with("<!--")) continue;
    const bool coloured = block.language == "cuda" || block.language == "cpp" || block.language == "c";
    page += block.kind == Kind::heading ? heading(block, page_name(file))
            : block.kind == Kind::code  ? code_block(block.text, coloured) + "\n"
                                        : html_block(block.text, page_name(file));
  }
  return page;
}

std::string doxygen_listing(const fs::path& file, const std::string& source) {
  return fmt::format("# {} {{#{}}}\n\n{}", literal(file.string()), page_name(file), code_block(source + "\n", true));
}

}  // namespace cudalab::handbook
