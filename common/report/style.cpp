#include "report/style.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "support/text.hpp"

namespace cudalab::report {

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Style::Style(std::FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  coloured_ = is_terminal(stream) && (no_colour == nullptr || *no_colour == '\0');
}

std::string Style::paint(const char* code, std::string_view text) const {
  return coloured_ ? fmt::format("\033[{}m{}\033[0m", code, printable(text)) : printable(text);
}

}  // namespace cudalab::report
