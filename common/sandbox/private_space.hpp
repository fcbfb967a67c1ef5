#pragma once

#include "sandbox/sandbox.hpp"

namespace cudalab::sandbox {

/// The ids that systemd keeps free for users who exist only while a program runs.
inline constexpr int first_borrowed_user = 61184;
inline constexpr int last_borrowed_user = 65519;

/// A folder for one answer, and a user id that no other answer has at the same time, if the sandbox changes users.
class PrivateSpace {
 public:
  explicit PrivateSpace(Sandbox sandbox);
  ~PrivateSpace();
  PrivateSpace(const PrivateSpace&) = delete;
  PrivateSpace& operator=(const PrivateSpace&) = delete;

  const fs::path& folder() const { return folder_.path(); }
  const Sandbox& sandbox() const { return sandbox_; }

 private:
  TemporaryFolder folder_;
  Sandbox sandbox_;
  int claim_ = -1;
};

}  // namespace cudalab::sandbox
