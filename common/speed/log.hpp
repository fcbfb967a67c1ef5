#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudalab::speed {

/// A line of a timing program's log. An answer shares that program's process, so nothing here is taken on trust.
struct Record {
  std::vector<std::string> fields;

  /// Empty past the end, and otherwise short and fit to print.
  std::string text(std::size_t index) const;
  /// NaN unless it is a finite number.
  double number(std::size_t index) const;
  bool is(std::string_view kind) const { return text(0) == kind; }
};

struct Log {
  std::vector<Record> records{};
  std::string ending{};  ///< How the program ended, if that was not by returning 0.

  /// Null if there is none of that kind.
  const Record* first(std::string_view kind) const;
  /// Why the log is not whole, or "".
  std::string why_unfinished() const;
};

Log parse_log(std::string_view text);

}  // namespace cudalab::speed
