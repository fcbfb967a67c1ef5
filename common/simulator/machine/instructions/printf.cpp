#include "simulator/machine/instructions/printf.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace cudalab::machine {
namespace {

constexpr int kWidestField = 4096;

template <class T>
void append_formatted(std::string& text, const std::string& conversion, T value) {
  char field[2 * kWidestField];
  const int length = std::snprintf(field, sizeof field, conversion.c_str(), value);
  text.append(field, std::clamp<int>(length, 0, sizeof field - 1));
}

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

int format_printf(std::string_view format, const PrintfSource& source, std::string& text) {
  int used = 0;
  const auto next = [&](unsigned bytes) {
    ++used;
    return source.next_argument(bytes);
  };
  for (std::size_t i = 0; i < format.size(); ++i) {
    const std::size_t end = format[i] == '%' ? format.find_first_not_of("-+ #0123456789.*hlzjt", i + 1) : format.size();
    if (end >= format.size()) {
      text += format[i];
      continue;
    }
    std::string conversion = "%";
    std::string shortness;
    bool is_long = false;
    for (const char c : format.substr(i + 1, end - i - 1)) {
      if (c == '*')
        conversion += std::to_string(std::clamp(static_cast<int>(next(4)), -kWidestField, kWidestField));
      else if (c == 'h')
        shortness += c;
      else if (is_one_of(c, "lzjt"))
        is_long = true;
      else
        conversion += c;
    }
    const char letter = format[end];
    if (is_one_of(letter, "diouxX") && is_long) {
      append_formatted(text, conversion + "ll" + letter, static_cast<unsigned long long>(next(8)));
    } else if (is_one_of(letter, "diouxXc")) {
      append_formatted(text, conversion + shortness.substr(0, 2) + letter, static_cast<unsigned>(next(4)));
    } else if (is_one_of(letter, "fFeEgGaA")) {
      append_formatted(text, conversion + letter, std::bit_cast<double>(next(8)));
    } else if (letter == 'p') {
      append_formatted(text, conversion + letter, std::bit_cast<const char*>(next(8)));
    } else if (letter == 's') {
      const std::uint64_t address = next(8);
      append_formatted(text, conversion + letter, (address == 0 ? "(null)" : source.string_at(address)).c_str());
    } else {
      text += letter == '%' ? "%" : format.substr(i, end - i + 1);
    }
    i = end;
  }
  return used;
}

}  // namespace cudalab::machine
