#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "sandbox/private_space.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::sandbox {
namespace {

/// Where the compilers are installed. One that lies straight in a home folder must not open all of that.
std::vector<fs::path> compiler_prefixes(const Tools& tools) {
  std::vector<fs::path> prefixes = folders_in("CONDA_PREFIX");
  for (const fs::path& compiler : {tools.compiler, find_program("g++").value_or(tools.compiler)}) {
    for (const fs::path& form : {compiler, fs::canonical(compiler)})
      prefixes.push_back(form.parent_path().parent_path());
  }
  if (const auto oclgrind = find_program("oclgrind")) {  // its library compiles OpenCL kernels
    prefixes.push_back(fs::canonical(*oclgrind).parent_path().parent_path());
  }
  for (const fs::path& home : folders_in("HOME")) {
    std::erase_if(prefixes, [&](const fs::path& prefix) { return lies_in(home / ".local", prefix); });
  }
  return prefixes;
}

std::vector<fs::path> readable_paths(const Tools& tools) {
  std::vector<fs::path> wanted = {"/usr", "/bin", "/lib", "/lib64", "/sys"};
  for (const char* name : {"alternatives", "ld.so.cache", "passwd", "hosts", "OpenCL", "openmpi"}) {
    wanted.push_back(fs::path("/etc") / name);
  }
  for (const auto& more : {compiler_prefixes(tools), folders_in("LD_LIBRARY_PATH"), folders_in("LIBRARY_PATH"),
                           folders_in("CPATH"), tools.libraries}) {
    wanted.insert(wanted.end(), more.begin(), more.end());
  }
  std::ranges::sort(wanted);
  std::vector<fs::path> readable;
  for (const fs::path& path : wanted) {
    const bool covered = !readable.empty() && lies_in(path, readable.back());
    if (path.is_absolute() && path != "/" && !covered && fs::exists(path)) readable.push_back(path);
  }
  return readable;
}

/// A checkout holds the simulator, and may hold the toolkit. All else in it is secret.
void add_secret(Sandbox& sandbox, const fs::path& secret) {
  const auto inside = [&](const fs::path& path) { return lies_in(path, secret); };
  if (std::ranges::none_of(sandbox.readable, inside)) {
    sandbox.secrets.push_back(secret);
  } else if (std::ranges::count(sandbox.readable, secret) == 0) {
    for (const fs::directory_entry& entry : fs::directory_iterator(secret)) {
      if (!entry.is_symlink()) add_secret(sandbox, entry);
    }
  }
}

/// Runs a shell script in the sandbox, with these paths as its arguments.
Outcome try_out(const Sandbox& sandbox, const std::string& script, const std::vector<fs::path>& paths) {
  const PrivateSpace space(sandbox);
  Command command{{"sh", "-c", script, "sh"}};
  command.words.insert(command.words.end(), paths.begin(), paths.end());
  return run_captured(confined(space.sandbox(), command, {.writable = space.folder()}), {.seconds = 60});
}

/// Empty if the compiler runs in the sandbox and the secrets are out of its reach.
std::string fault_of(const Sandbox& sandbox, const Tools& tools) try {
  const Outcome works =
      try_out(sandbox, R"("$1" --version > version && ls "$2" > list)", {tools.compiler, tools.libraries.back()});
  if (!works.succeeded()) return fmt::format("nvcc or the simulator cannot be used there: {}", trim(works.errors));
  if (sandbox.kind == SandboxKind::bubblewrap) return "";  // what is not mounted is not there

  const Outcome open =
      try_out(sandbox, R"(for p; do if (exec < "$p"); then printf " '%s'" "$p"; fi; done)", sandbox.secrets);
  return open.output.empty() ? "" : "other users can read secrets. Close them with: chmod o=" + open.output;
} catch (const SetupError& error) {
  return error.what();
}

std::string bubblewrap_advice() {
  if (std::ifstream("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").get() != '1') {
    return "It needs user namespaces, which Docker's default profile blocks";
  }
  return "AppArmor blocks it, as on Ubuntu 24.04. To allow it, load the profile bwrap-userns-restrict:\n"
         "  sudo apt-get install apparmor-profiles\n"
         "  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/\n"
         "  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict";
}

}  // namespace

SandboxSearch find_sandbox(const Tools& tools, const std::vector<fs::path>& secrets) {
  Sandbox sandbox{.kind = SandboxKind::bubblewrap, .helper = tools.helper, .readable = readable_paths(tools)};
  for (const fs::path& secret : secrets) add_secret(sandbox, fs::canonical(secret));

  // Root changes user where it can, since the kernel does not limit root's processes.
  const bool is_root = geteuid() == 0;
  std::string bubblewrap_fault = "it is not installed. The package is bubblewrap";
  if (find_program("bwrap")) {
    for (const int user : is_root ? std::vector{first_borrowed_user, 0} : std::vector{0}) {
      sandbox.user = user;
      bubblewrap_fault = fault_of(sandbox, tools);
      if (bubblewrap_fault.empty()) return {sandbox, ""};
    }
    bubblewrap_fault += ". " + bubblewrap_advice();
  }
  sandbox.kind = SandboxKind::other_user;
  sandbox.user = first_borrowed_user;
  const std::string user_fault = is_root ? fault_of(sandbox, tools) : "only root can do that";
  if (user_fault.empty()) return {sandbox, ""};
  return {{}, fmt::format("With bubblewrap: {}\nAs another user: {}", bubblewrap_fault, user_fault)};
}

}  // namespace cudalab::sandbox
