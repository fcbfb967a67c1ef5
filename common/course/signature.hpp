#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab::course {

/// A graded function, as a manifest declares it.
struct Signature {
  std::string text;  ///< "void add(const float* a, int n)"
  std::string result;
  std::string name;
  std::string parameter_list;
  std::vector<std::string> parameter_names;
};

/// Nothing unless the text has the form `RESULT NAME(TYPE NAME, ...)`.
std::optional<Signature> parse_signature(std::string_view text);

}  // namespace cudalab::course
