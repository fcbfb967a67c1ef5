#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab::inline support {

std::string_view trim(std::string_view text);
bool contains(std::string_view text, std::string_view part);
/// Of ASCII letters only.
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Without the line ends. A final line end starts no new line.
std::vector<std::string> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string first_lines(std::string_view text, std::size_t count);
std::string last_lines(std::string_view text, std::size_t count);
std::string indented(std::string_view text, std::size_t spaces);

/// Breaks lines at spaces. A word longer than `width` keeps a line to itself.
std::string wrapped(std::string_view text, std::size_t width);

/// At most `length` bytes, and "..." if there were more.
std::string shortened(std::string_view text, std::size_t length);

/// 1924 as "1,924".
std::string with_commas(std::uint64_t number);

/// "1 thread", "1,024 threads".
std::string counted(std::uint64_t number, std::string_view noun);

/// The candidate that `typed` most likely stands for: a slip of the fingers away, or holding it whole.
std::optional<std::string> nearest(std::string_view typed, const std::vector<std::string>& candidates);

bool is_utf8(std::string_view text);

/// Valid UTF-8 with no control characters but line ends and tabs. Other bytes are spelled out, as in `\x1b`.
std::string printable(std::string_view text);

/// Sixteen hexadecimal digits that stay the same from run to run. Not proof against forgery.
std::string fingerprint(std::string_view text);

}  // namespace cudalab::inline support
