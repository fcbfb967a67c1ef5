#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/files.hpp"

/// \file
/// Compares programs with Dick Grune's SIM, which ignores comments, layout, names and numbers.

namespace cudalab::classroom {

class NotCompared : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// So much of one text's own code is found in another's. Texts are indices.
struct Overlap {
  std::size_t text = 0;
  std::size_t other = 0;
  int percent = 0;
};

struct Comparison {
  std::vector<std::size_t> own_tokens{};  ///< Of each text, without the starter's code.
  std::vector<Overlap> overlaps{};        ///< The large ones, among texts with enough code of their own.
};

/// `files` hold UTF-8. Throws NotCompared if SIM is not installed, or fails.
Comparison compare_texts(const std::vector<fs::path>& files, const std::string& starter);

}  // namespace cudalab::classroom
