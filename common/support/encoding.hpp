#pragma once

#include <optional>
#include <string>

namespace cudalab::inline support {

struct DecodedText {
  std::string text;                ///< UTF-8, with its line ends and any byte-order mark as they were.
  const char* encoding = nullptr;  ///< Null if it was UTF-8 already.
};

/// Nothing unless the bytes are text in UTF-8, UTF-16 or Windows-1252.
std::optional<DecodedText> decode_text(std::string bytes);

}  // namespace cudalab::inline support
