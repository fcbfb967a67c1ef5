#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/finding.hpp"
#include "support/files.hpp"

namespace cudalab::toolchain {

/// A student's file, made fit for nvcc. The file itself is never changed.
struct Source {
  std::string name;                    ///< What its copy is called.
  std::string shown;                   ///< What messages call it.
  std::string text;                    ///< UTF-8, with LF line ends.
  std::vector<std::string> repairs{};  ///< What had to be mended in the copy, for the student to know.
  std::string refusal{};               ///< Set if it cannot be compiled at all.
};

/// Accepts CRLF, byte-order marks, UTF-16, Windows-1252 and the invisible characters of web pages.
Source make_source(const std::string& name, const std::string& shown, std::string bytes);

/// Throws SetupError if the file cannot be read.
Source read_source(const fs::path& file, const std::string& name, const std::string& shown);

/// Points each location at the student's own file in place of its copy, and adds the text of its line.
void resolve_locations(std::vector<Location>& locations, const std::vector<Source>& sources);

}  // namespace cudalab::toolchain
