#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab::inline support {

/// A fenced block of a Markdown page, or all that lies between two.
struct MarkdownBlock {
  std::optional<std::string> language{};  ///< Set for a fenced block, though it may be empty.
  std::string text{};                     ///< Without the fences and their indentation.
  std::string remark{};                   ///< What an HTML comment on the line above the fence says.
  std::size_t indentation = 0;
  int line = 1;
};

std::vector<MarkdownBlock> split_markdown(std::string_view page);

/// The anchor that Git hosts give a heading such as "## The last block".
std::string heading_anchor(std::string_view heading);

}  // namespace cudalab::inline support
