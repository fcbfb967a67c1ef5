#include <fmt/format.h>

#include "cli/installation.hpp"
#include "instructor/cli/commands.hpp"

namespace cudalab::instructor {
namespace {

/// The workspace's ./cudalab runs the tool that this link names, and so builds nothing.
void link_installed_tool(const fs::path& workspace) {
  const fs::path link = workspace / ".cudalab/installed-tool";
  fs::create_directories(link.parent_path());
  fs::remove(link);
  fs::create_symlink(cli::build_folder() / "bin/cudalab", link);
}

}  // namespace

int init_command(const std::string& folder) {
  const std::optional<fs::path> installed = cli::installed_course();
  const editions::Update update = hand_out(installed ? *installed : cli::course_root(), folder);
  if (installed) link_installed_tool(folder);
  if (update.first) fmt::print("To begin, go into that folder and run ./cudalab check\n");
  return cli::all_is_well;
}

}  // namespace cudalab::instructor
