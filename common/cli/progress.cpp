#include "cli/progress.hpp"

#include <fmt/format.h>

#include <utility>

#include "report/style.hpp"

namespace cudalab::cli {

ProgressLine::ProgressLine(std::string activity) : activity_(std::move(activity)) {}

void ProgressLine::show(std::size_t done, std::size_t total) {
  if (!report::is_terminal(stderr)) return;
  constexpr std::size_t width = 20;
  const std::string bar(done >= total ? width : width * done / total, '#');
  fmt::print(stderr, "\r\033[K{}: [{:<{}}] {} of {}", activity_, bar, width, done, total);
  drawn_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace cudalab::cli
