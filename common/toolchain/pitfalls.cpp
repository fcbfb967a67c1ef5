#include "toolchain/pitfalls.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "support/text.hpp"

namespace cudalab::toolchain {
namespace {

/// The lines without comments and strings. Very long ones are emptied, since std::regex recurses for each character.
std::vector<std::string> code_lines(std::string_view text) {
  static const std::regex no_code(R"("(\\.|[^"\\])*"|//.*|/\*.*?\*/)");
  constexpr std::size_t longest_line = 400;
  std::vector<std::string> lines = split_lines(text);
  bool in_comment = false;
  for (std::string& line : lines) {
    if (in_comment) line.insert(0, "/*");
    line = line.size() > longest_line ? "" : std::regex_replace(line, no_code, " ");
    const std::size_t start = line.find("/*");
    in_comment = start != std::string::npos;
    if (in_comment) line.erase(start);
  }
  return lines;
}

/// What stands in the parentheses that open at `open`, less any inner calls' commas. Empty if they do not close.
std::string enclosed(const std::string& line, std::size_t open) {
  std::string inside;
  int depth = 0;
  for (const char letter : line.substr(open + 1)) {
    if (letter == '(' || letter == '{') ++depth;
    if ((letter == ')' || letter == '}') && --depth < 0) return inside;
    inside += letter == ',' && depth > 0 ? ' ' : letter;
  }
  return "";
}

/// Whether the parentheses that end some match of `opening` hold text that passes `test`.
template <class Test>
bool any_enclosed(const std::string& line, const std::regex& opening, Test test) {
  return std::any_of(
      std::sregex_iterator(line.begin(), line.end(), opening), std::sregex_iterator(),
      [&](const std::smatch& match) { return test(enclosed(line, match.position() + match.length() - 1)); });
}

/// Whether the file declares this name, and only ever as an integer.
bool is_integer(const std::string& name, const std::vector<std::string>& lines) {
  const std::regex integer(R"(\b(int|unsigned|long|short|size_t|u?int\d+_t)\s+)" + name + R"(\b|#define\s+)" + name +
                           R"(\s+\d+\s*$)");
  const std::regex other(R"(\b(float|double|auto)\b[\s*&]*([^;(){}]*,\s*)?)" + name + R"(\b)");
  const auto declares = [&](const std::regex& pattern) {
    return std::ranges::any_of(
        lines, [&](const std::string& line) { return contains(line, name) && std::regex_search(line, pattern); });
  };
  return declares(integer) && !declares(other);
}

bool is_integer_division(const std::string& expression, const std::vector<std::string>& lines) {
  static const std::regex member(R"(\w+\.[xyz]\b)"), term(R"([\w.]+)"), whole_number(R"(\d+[uUlL]*)");
  const std::string plain = std::regex_replace(expression, member, "1");  // of a dim3
  return contains(plain, "/") && std::all_of(std::sregex_iterator(plain.begin(), plain.end(), term),
                                             std::sregex_iterator(), [&](const std::smatch& match) {
                                               const std::string word = match.str();
                                               return std::regex_match(word, whole_number) ||
                                                      (!contains(word, ".") && is_integer(word, lines));
                                             });
}

}  // namespace

std::vector<Location> find_pitfalls(const Source& source) {
  static const std::regex sizes(R"((\bdim3\s+\w+\s*[=(]|<<<|<<<[^<>]*,)\s*\()"), ceiling(R"(\bceilf?\s*\()");
  constexpr int most_ceilings = 20;  // each searches the whole file
  const std::vector<std::string> lines = code_lines(source.text);
  const bool has_vectors = std::ranges::any_of(
      std::array{"float2", "float3", "float4", "double2", "float x", "float y", "double x", "double y"},
      [&](const char* words) { return contains(source.text, words); });
  std::vector<Location> found;
  int number = 0, ceilings = 0;
  for (const std::string& line : lines) {
    ++number;
    const auto divides_integers = [&](const std::string& inside) {
      return !(has_vectors && contains(inside, ".")) && ++ceilings <= most_ceilings &&
             is_integer_division(inside, lines);
    };
    if ((contains(line, "dim3") || contains(line, "<<<")) && any_enclosed(line, sizes, [](const std::string& inside) {
          return contains(inside, ",") && !contains(inside, "<");
        })) {
      found.push_back({source.name, number,
                       "A comma inside plain parentheses keeps only the last value: (16, 8) is 8. Write dim3(16, 8)."});
    } else if (contains(line, "ceil") && any_enclosed(line, ceiling, divides_integers)) {
      found.push_back(
          {source.name, number,
           "Here ceil does nothing, because an integer division has already rounded down. To round n / size "
           "up, write (n + size - 1) / size."});
    }
  }
  return found;
}

}  // namespace cudalab::toolchain
