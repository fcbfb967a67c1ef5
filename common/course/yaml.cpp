#include "course/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::course {
namespace {

/// yaml-cpp's words for the commonest slips name neither the slip nor its cure.
std::string explained(const YAML::Exception& error, const std::string& text) {
  const std::vector<std::string> lines = split_lines(text);
  const std::string line = static_cast<std::size_t>(error.mark.line) < lines.size() ? lines[error.mark.line] : "";
  if (contains(line.substr(0, line.find_first_not_of(" \t")), "\t")) {
    return "this line is indented with a tab. YAML takes only spaces";
  }
  if (error.msg == YAML::ErrorMsg::MAP_VALUE)
    return error.msg + ". Quote text that holds `: `, and check the indentation";
  if (error.msg.starts_with("end of "))
    return error.msg + ". Check the indentation, brackets and quotes here and above";
  if (error.msg == YAML::ErrorMsg::UNKNOWN_TOKEN) return "YAML cannot read this. Quote text that begins with ` or @";
  return error.msg;
}

}  // namespace

YamlValue YamlValue::read(const fs::path& file, int format) {
  YamlValue root;
  root.file_ = display_path(file);
  root.key_ = file.filename();
  std::string text = read_file(file);
  try {
    // yaml-cpp knows neither a lone CR nor a no-break space. It decodes UTF-16 itself, so that is left alone.
    if (text.find('\0') == std::string::npos) {
      text = replace_all(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), "\u00A0", " ");
    }
    root.node_ = std::make_shared<YAML::Node>(YAML::Load(text));
  } catch (const YAML::Exception& error) {
    root.line_ = error.mark.line + 1;
    root.refuse(explained(error, text));
  }
  const YamlValue stated = root["format"];
  if (stated.text() != std::to_string(format)) {
    stated.refuse(fmt::format("format {} is not known; this cudalab reads format {}", stated.text(), format));
  }
  return root;
}

YamlValue::operator bool() const { return node_->IsDefined() && !node_->IsNull(); }

YamlValue YamlValue::child(const YAML::Node& node, const std::string& key) const {
  YamlValue value = *this;
  value.node_ = std::make_shared<YAML::Node>(node);
  value.key_ = key;
  if (value) value.line_ = node.Mark().line + 1;
  return value;
}

YamlValue YamlValue::operator[](const std::string& key) const {
  if (!*this) return child(YAML::Node(), key);
  if (!node_->IsMap()) refuse(fmt::format("`{}` must be a mapping of keys to values", key_));
  return child((*node_)[key], key);
}

void YamlValue::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : entries()) {
    if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    const std::vector<std::string> known(keys.begin(), keys.end());
    value.refuse(fmt::format("unknown key `{}`; the keys here are {}", key, join(known, ", ")));
  }
}

std::string YamlValue::text() const {
  if (!*this) refuse(fmt::format("`{}` is missing", key_));
  if (!node_->IsScalar()) refuse(fmt::format("`{}` must be text; quote it if it holds `: ` or brackets", key_));
  return node_->Scalar();
}

int YamlValue::integer(int least, int most) const {
  const std::string written = text();
  int number = 0;
  if (!YAML::convert<int>::decode(*node_, number) || number < least || number > most) {
    refuse(fmt::format("`{}` must be a whole number from {} to {}, not {}", key_, least, most, written));
  }
  return number;
}

bool YamlValue::flag() const {
  bool set = false;
  if (*this && !YAML::convert<bool>::decode(*node_, set)) refuse(fmt::format("`{}` must be true or false", key_));
  return set;
}

std::vector<std::string> YamlValue::texts() const {
  std::vector<std::string> texts;
  for (const YamlValue& item : items()) texts.push_back(item.text());
  return texts;
}

std::vector<YamlValue> YamlValue::items() const {
  if (!*this) return {};
  if (!node_->IsSequence()) refuse(fmt::format("`{}` must be a list", key_));
  std::vector<YamlValue> items;
  for (const auto& item : *node_) items.push_back(child(item, key_));
  return items;
}

std::vector<std::pair<std::string, YamlValue>> YamlValue::entries() const {
  if (!*this) return {};
  if (!node_->IsMap()) refuse(fmt::format("`{}` must be a mapping of keys to values", key_));
  std::vector<std::pair<std::string, YamlValue>> entries;
  for (const auto& entry : *node_) {
    const YamlValue key = child(entry.first, key_);
    for (const auto& earlier : entries) {
      if (earlier.first == key.text()) key.refuse(fmt::format("`{}` is given twice", earlier.first));
    }
    entries.emplace_back(key.text(), key.child(entry.second, key.text()));
  }
  return entries;
}

void YamlValue::refuse(std::string_view cause) const {
  throw SetupError(fmt::format("{}:{}: {}", file_, line_, cause));
}

}  // namespace cudalab::course
