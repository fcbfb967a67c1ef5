#pragma once

#include <map>
#include <string>
#include <vector>

#include "toolchain/toolchain.hpp"

/// \file
/// The one way in which the tools run a compiler: in a folder of the cache, in the sandbox, and under limits.

namespace cudalab::toolchain {

/// In a word of a recipe's command, this stands for the whole path of the build's folder.
inline constexpr std::string_view folder_mark = "@folder@";

/// What to build. Its paths start from the build's folder.
struct Recipe {
  Command command{};  ///< Compiles and links. `-o` is added.
  std::map<std::string, std::string> files{};
  std::map<std::string, fs::path> links{};
  std::vector<Command> side_commands{};  ///< They run at the same time, and may fail.

  /// Adds the headers of a folder, as files of the folder `staged`.
  void add_headers(const fs::path& folder, const std::string& staged);
};

struct Build {
  fs::path folder{};
  Outcome outcome{};  ///< Of the recipe's command, also when the cache had the build.

  fs::path file() const { return folder / "built"; }
};

/// Compiles nothing if the cache has this recipe, and no file that the compiler or the linker read has changed since.
/// Throws SetupError for a failure that is not the source's fault, such as a full disk.
Build build(const Toolchain& toolchain, const Recipe& recipe);

/// Runs a compiler under the limits for compiling.
Outcome compile(Command command);

/// Removes the builds that nothing has used for a week.
void prune_cache(const Toolchain& toolchain);

}  // namespace cudalab::toolchain
