#include "support/markdown.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace cudalab::inline support {
namespace {

std::string remark_in(std::string_view line) {
  constexpr std::string_view open = "<!-- ";
  constexpr std::string_view close = " -->";
  if (!line.starts_with(open) || !line.ends_with(close) || line.size() < open.size() + close.size()) return "";
  return std::string(line.substr(open.size(), line.size() - open.size() - close.size()));
}

}  // namespace

std::vector<MarkdownBlock> split_markdown(std::string_view page) {
  constexpr std::string_view fence = "```";
  std::vector<MarkdownBlock> blocks(1);
  std::string remark;
  int number = 0;
  for (const std::string& line : split_lines(page)) {
    ++number;
    const std::string_view content = trim(line);
    const std::size_t spaces = std::min(line.find_first_not_of(' '), line.size());
    MarkdownBlock& block = blocks.back();
    if (block.language && content == fence) {
      blocks.push_back({.line = number + 1});
    } else if (!block.language && content.starts_with(fence)) {
      blocks.push_back({std::string(content.substr(fence.size())), "", remark, spaces, number});
    } else {
      block.text += line.substr(std::min(spaces, block.indentation)) + "\n";
    }
    remark = remark_in(content);
  }
  return blocks;
}

std::string heading_anchor(std::string_view heading) {
  std::string anchor;
  for (const unsigned char letter : lower_case(trim(heading.substr(std::min(heading.find(' '), heading.size()))))) {
    if (letter == ' ') anchor += '-';
    if (std::isalnum(letter) || letter == '-' || letter == '_') anchor += static_cast<char>(letter);
  }
  return anchor;
}

}  // namespace cudalab::inline support
