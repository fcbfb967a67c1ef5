#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "sandbox/helper/rules.hpp"

namespace cudalab::sandbox_helper {
namespace {

constexpr std::uint64_t file_rights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_READ_FILE;
constexpr std::uint64_t reading =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
/// Those of Landlock's first version, of which this is the last.
constexpr std::uint64_t all_rights = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1;

void allow(long ruleset, const std::string& path, std::uint64_t rights) {
  const int place = open(path.c_str(), O_PATH | O_CLOEXEC);
  struct stat status{};
  require(place >= 0 && fstat(place, &status) == 0, "find " + path);
  const landlock_path_beneath_attr rule{S_ISDIR(status.st_mode) ? rights : rights & file_rights, place};
  require(syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0, "allow " + path);
  close(place);
}

}  // namespace

void restrict_paths(const Rules& rules) {
  landlock_ruleset_attr handled{};
  // Only from its second version can Landlock let a file move between folders, as PoCL's compiled kernels do.
  constexpr std::uint64_t moving = 1 << 13;
  const bool can_move = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) >= 2;
  handled.handled_access_fs = all_rights | (can_move ? moving : 0);
  const long ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);
  if (ruleset < 0) return;
  for (const std::string& path : rules.readable) allow(ruleset, path, reading);
  for (const std::string& path : rules.writable) allow(ruleset, path, handled.handled_access_fs);
  require(syscall(SYS_landlock_restrict_self, ruleset, 0) == 0, "close the other paths");
}

}  // namespace cudalab::sandbox_helper
