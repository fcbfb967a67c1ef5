#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace YAML {
class Node;
}

namespace cudalab::course {

/// A value in a YAML file. Whatever is wrong with it throws SetupError with its file and line.
class YamlValue {
 public:
  /// Reads a mapping whose `format` is the given one.
  static YamlValue read(const fs::path& file, int format);

  /// False for a key that is absent or null. Lists and mappings then count as empty.
  explicit operator bool() const;
  YamlValue operator[](const std::string& key) const;
  /// Catches misspelt keys.
  void allow_keys(std::initializer_list<std::string_view> keys) const;

  std::string text() const;
  std::string text_or(const std::string& fallback) const { return *this ? text() : fallback; }
  int integer(int least, int most) const;
  bool flag() const;
  std::vector<std::string> texts() const;
  std::vector<YamlValue> items() const;
  std::vector<std::pair<std::string, YamlValue>> entries() const;

  /// For writing a changed copy.
  const YAML::Node& node() const { return *node_; }

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  YamlValue child(const YAML::Node& node, const std::string& key) const;

  std::shared_ptr<const YAML::Node> node_;
  std::string file_;
  std::string key_;
  int line_ = 1;
};

}  // namespace cudalab::course
