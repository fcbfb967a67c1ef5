#include "sandbox/sandbox.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::sandbox {
namespace {

/// The rest of our environment may hold the instructor's secrets.
std::map<std::string, std::string> harmless_environment(const fs::path& writable) {
  std::map<std::string, std::string> environment = {{"HOME", writable}, {"TMPDIR", writable}};
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
                           "NVCC_APPEND_FLAGS", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
    if (const char* value = std::getenv(name)) environment[name] = value;
  }
  return environment;
}

std::vector<fs::path> gpu_devices() {
  std::vector<fs::path> devices;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    const std::string name = entry.path().filename();
    if (name.starts_with("nvidia") || name == "dxg") devices.push_back(entry);
  }
  return devices;
}

void hand_over(const fs::path& folder, int user) {
  std::vector<fs::path> paths(fs::recursive_directory_iterator(folder), {});
  paths.push_back(folder);
  fs::permissions(folder, fs::perms::owner_all);
  for (const fs::path& path : paths) {
    if (lchown(path.c_str(), user, user) == 0) continue;
    throw SetupError(fmt::format("cannot give {} to user {}: {}", path.string(), user, std::strerror(errno)));
  }
}

/// Left to itself, bubblewrap makes the folders above a mount for their owner alone.
void make_parents(Command& outer, const Sandbox& sandbox, const Access& access) {
  std::set<fs::path> parents;
  for (const auto& mounts : {sandbox.readable, access.readable, {access.writable}}) {
    for (fs::path path : mounts) {
      while ((path = path.parent_path()).has_relative_path()) parents.insert(path);
    }
  }
  for (const fs::path& parent : parents) append(outer, {"--dir", parent});
}

void add_bubblewrap(Command& outer, const Sandbox& sandbox, const Access& access) {
  append(outer, {"bwrap", "--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--new-session",
                 "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"});
  // The helper gives these up when it changes user.
  if (sandbox.user != 0) append(outer, {"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"});
  if (access.gpu) {
    for (const fs::path& device : gpu_devices()) append(outer, {"--dev-bind", device, device});
  }
  make_parents(outer, sandbox, access);
  for (const fs::path& path : sandbox.readable) {
    // /lib must stay a link into /usr, since PoCL finds its headers at /lib/ARCH/../../share.
    const bool is_alias = path.parent_path() == "/" && fs::is_symlink(path) && lies_in(fs::canonical(path), "/usr");
    append(outer, {is_alias ? "--symlink" : "--ro-bind", is_alias ? fs::canonical(path) : path, path});
  }
  std::vector<fs::path> made_by_bubblewrap = {"/dev", "/"};
  for (const fs::path& secret : sandbox.secrets) {
    if (std::ranges::none_of(sandbox.readable, [&](const fs::path& path) { return lies_in(secret, path); })) continue;
    if (fs::is_directory(secret)) {
      append(outer, {"--tmpfs", secret});
      made_by_bubblewrap.push_back(secret);
    } else {
      append(outer, {"--ro-bind", "/dev/null", secret});
    }
  }
  for (const fs::path& path : access.readable) append(outer, {"--ro-bind", path, path});
  append(outer, {"--bind", access.writable, access.writable, "--bind", access.writable, "/dev/shm"});
  // These live in memory, where no limit on files would see what is written.
  for (const fs::path& path : made_by_bubblewrap) append(outer, {"--remount-ro", path});
  outer.wrappers = 2;  // bubblewrap, and its stand-in for init
}

void add_path_rules(Command& outer, const Sandbox& sandbox, const Access& access) {
  std::vector<fs::path> writable = access.gpu ? gpu_devices() : std::vector<fs::path>();
  writable.insert(writable.end(), {access.writable, "/dev/null", "/dev/zero", "/dev/urandom"});
  for (const fs::path& path : writable) append(outer, {"--write", path});
  for (const fs::path& path : sandbox.readable) append(outer, {"--read", path});
  for (const fs::path& path : access.readable) append(outer, {"--read", path});
  append(outer, {access.gpu ? "--write" : "--read", "/proc"});  // the driver names its threads there
}

}  // namespace

std::string Sandbox::name() const {
  return kind == SandboxKind::bubblewrap ? "bubblewrap" : kind == SandboxKind::other_user ? "another user" : "none";
}

Command confined(const Sandbox& sandbox, Command command, const Access& access) {
  if (sandbox.kind == SandboxKind::none) return command;
  if (sandbox.user != 0) hand_over(access.writable, sandbox.user);
  command.inherits_environment = false;
  command.environment.merge(harmless_environment(access.writable));

  const std::vector<std::string> program = std::exchange(command.words, {});
  const bool has_namespaces = sandbox.kind == SandboxKind::bubblewrap;
  if (has_namespaces) add_bubblewrap(command, sandbox, access);
  append(command, {sandbox.helper, "--user", std::to_string(sandbox.user), "--directory",
                   command.directory.empty() ? access.writable : command.directory, "--namespaces",
                   has_namespaces ? "own" : "shared", "--device", access.gpu ? "gpu" : "none"});
  if (!has_namespaces) add_path_rules(command, sandbox, access);
  append(command, {"--"});
  append(command, program);
  return command;
}

void require_sandbox_started(const Outcome& outcome) {
  const bool complained = outcome.errors.starts_with("bwrap: ") || outcome.errors.starts_with("the sandbox cannot ");
  if (complained && outcome.ending == Ending::exited && outcome.code != 0) {
    throw SetupError(shortened(first_lines(outcome.errors, 1), 200));
  }
}

}  // namespace cudalab::sandbox
