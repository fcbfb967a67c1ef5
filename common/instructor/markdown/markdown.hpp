#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// \file
/// Pages as Git hosts read them, by cmark-gfm.

namespace cudalab::markdown {

struct Block {
  enum class Kind { heading, code, other };

  Kind kind = Kind::other;
  int line = 1;
  bool nested = false;     ///< It lies in a list or a quotation, whose HTML holds it too.
  std::string text{};      ///< A heading's words, the code, or else the block as HTML.
  int level = 0;           ///< Of a heading.
  std::string anchor{};    ///< Of a heading. One that is repeated gets a number.
  std::string language{};  ///< Of code.
  std::string remark{};    ///< What an HTML comment just above the code says.
};

/// Is given the address of each link and picture, and may change it in the blocks' HTML.
using LinkVisitor = std::function<void(std::string& address)>;

/// The page's own blocks in order, and after a list or a quotation the code and the headings inside it.
std::vector<Block> parse(std::string_view page, const LinkVisitor& visit = {});

}  // namespace cudalab::markdown
