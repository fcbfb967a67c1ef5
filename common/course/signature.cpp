#include "course/signature.hpp"

#include <cctype>

#include "support/text.hpp"

namespace cudalab::course {
namespace {

struct Declaration {
  std::string type;
  std::string name;
};

std::optional<Declaration> split_declaration(std::string_view text) {
  text = trim(text);
  if (text.ends_with(']')) text = trim(text.substr(0, text.find('[')));
  std::size_t start = text.size();
  while (start > 0 && (std::isalnum(static_cast<unsigned char>(text[start - 1])) || text[start - 1] == '_')) --start;
  const std::string_view type = trim(text.substr(0, start));
  if (start == text.size() || type.empty() || type.ends_with(':')) return std::nullopt;
  return Declaration{std::string(type), std::string(text.substr(start))};
}

std::vector<std::string> split_parameters(std::string_view list) {
  if (list.empty() || list == "void") return {};
  std::vector<std::string> parameters(1);
  int depth = 0;
  for (const char letter : list) {
    depth += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
    if (letter == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      parameters.back() += letter;
    }
  }
  return parameters;
}

}  // namespace

std::optional<Signature> parse_signature(std::string_view text) {
  text = trim(text);
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')') || contains(text, "\n")) return std::nullopt;
  const std::optional<Declaration> function = split_declaration(text.substr(0, open));
  if (!function) return std::nullopt;

  const std::string_view list = trim(text.substr(open + 1, text.size() - open - 2));
  Signature signature{std::string(text), function->type, function->name, std::string(list), {}};
  for (const std::string& parameter : split_parameters(list)) {
    const std::optional<Declaration> declaration = split_declaration(parameter);
    if (!declaration) return std::nullopt;
    signature.parameter_names.push_back(declaration->name);
  }
  return signature;
}

}  // namespace cudalab::course
