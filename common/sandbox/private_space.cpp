#include "sandbox/private_space.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "support/error.hpp"

namespace cudalab::sandbox {
namespace {

/// A socket's abstract name is a lock for the whole machine that leaves nothing behind. Nobody listens on it.
bool claim_user(int claim, int user) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  fmt::format_to(&address.sun_path[1], "cudalab-user-{}", user);
  return bind(claim, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

}  // namespace

PrivateSpace::PrivateSpace(Sandbox sandbox) : sandbox_(std::move(sandbox)) {
  if (sandbox_.user == 0) return;
  // The borrowed user must be able to pass through to its folders, whose names others cannot list.
  fs::permissions(folder(), fs::perms::others_exec, fs::perm_options::add);
  claim_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  for (sandbox_.user = first_borrowed_user; sandbox_.user <= last_borrowed_user; ++sandbox_.user) {
    if (claim_user(claim_, sandbox_.user)) return;
  }
  close(claim_);
  throw SetupError("no user id is free for the sandbox");
}

PrivateSpace::~PrivateSpace() {
  if (claim_ >= 0) close(claim_);
}

}  // namespace cudalab::sandbox
