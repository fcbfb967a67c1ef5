#include "support/encoding.hpp"

#include <iconv.h>

#include <cstdint>

#include "support/text.hpp"

namespace cudalab::inline support {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  return text.substr(0, text.size() - out_left);
}

/// Null for UTF-8.
const char* guess_encoding(const std::string& bytes) {
  const bool long_enough = bytes.size() >= 2;
  if (bytes.starts_with("\xFF\xFE") || (long_enough && bytes[0] != '\0' && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (long_enough && bytes[0] == '\0' && bytes[1] != '\0')) return "UTF-16BE";
  return is_utf8(bytes) ? nullptr : "WINDOWS-1252";
}

}  // namespace

std::optional<DecodedText> decode_text(std::string bytes) {
  const char* encoding = guess_encoding(bytes);
  std::optional<std::string> text = encoding == nullptr ? std::move(bytes) : to_utf8(std::move(bytes), encoding);
  if (!text || text->find('\0') != std::string::npos) return std::nullopt;
  return DecodedText{std::move(*text), encoding};
}

}  // namespace cudalab::inline support
