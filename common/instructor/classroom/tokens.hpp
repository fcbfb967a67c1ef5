#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudalab::classroom {

struct Token {
  std::string text;  ///< A word, a number, one sign, or a literal with its quotation marks.
  int line = 1;
};

/// C++ source without its comments and layout. Any bytes will do.
std::vector<Token> tokens_of(std::string_view source);

}  // namespace cudalab::classroom
