#pragma once

#include <cstddef>
#include <string>

namespace cudalab::cli {

/// One live line on standard error, if that is a terminal. It goes when this object does.
class ProgressLine {
 public:
  explicit ProgressLine(std::string activity);
  ~ProgressLine() { clear(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(std::size_t done, std::size_t total);
  /// Call before printing anything else.
  void clear();

 private:
  std::string activity_;
  bool drawn_ = false;
};

}  // namespace cudalab::cli
