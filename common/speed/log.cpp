#include "speed/log.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace cudalab::speed {

std::string Record::text(std::size_t index) const {
  return index < fields.size() ? printable(shortened(fields[index], 500)) : "";
}

double Record::number(std::size_t index) const {
  const std::string digits = text(index);
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  return !digits.empty() && *end == '\0' && std::isfinite(value) ? value : NAN;
}

const Record* Log::first(std::string_view kind) const {
  const auto found = std::ranges::find_if(records, [&](const Record& record) { return record.is(kind); });
  return found == records.end() ? nullptr : &*found;
}

std::string Log::why_unfinished() const {
  if (const Record* failure = first("failed")) return failure->text(1);
  if (first("done") != nullptr) return "";
  return ending.empty() ? "the program ended early" : ending;
}

Log parse_log(std::string_view text) {
  Log log;
  for (const std::string& line : split_lines(text)) log.records.push_back({split_lines(replace_all(line, "\t", "\n"))});
  return log;
}

}  // namespace cudalab::speed
