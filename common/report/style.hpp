#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace cudalab::report {

/// Colours text for a terminal, or leaves it plain. Either way the text is made safe to print.
class Style {
 public:
  Style() = default;
  /// Colours only a terminal, and honours NO_COLOR.
  explicit Style(std::FILE* stream);

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string bad(std::string_view text) const { return paint("1;31", text); }
  std::string good(std::string_view text) const { return paint("1;32", text); }
  std::string caution(std::string_view text) const { return paint("33", text); }

 private:
  std::string paint(const char* code, std::string_view text) const;

  bool coloured_ = false;
};

bool is_terminal(std::FILE* stream);

}  // namespace cudalab::report
