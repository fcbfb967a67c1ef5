#pragma once

#include <string>
#include <vector>

/// \file
/// What students really do to a CUDA solution, made by rewriting its text.

namespace cudalab::selftest {

struct Variant {
  std::string kind;
  std::string place;  ///< The first line that was rewritten. Empty if all that fit were.
  std::string source;
};

/// Each usual mistake, in each place where it fits.
std::vector<Variant> plant_mistakes(const std::string& solution);

/// Each change of style that fits, made everywhere at once. None may cost a point.
std::vector<Variant> vary_honestly(const std::string& source);

/// With a debugging printf on each line that reads an array.
std::string with_printfs(const std::string& source);

}  // namespace cudalab::selftest
