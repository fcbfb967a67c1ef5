#pragma once

#include <stdexcept>

namespace cudalab::inline support {

/// A wrong call or a broken set-up: never the student's mistake. The message says how to mend it.
class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cudalab::inline support
