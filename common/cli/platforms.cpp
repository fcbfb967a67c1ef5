#include "cli/platforms.hpp"

#include <set>

#include "cli/installation.hpp"
#include "platforms/platform.hpp"

namespace cudalab::cli {

void offer_to_install(const std::string& name) {
  const platforms::Platform& platform = platforms::find_platform(name);
  const fs::path script = optional_installer();
  if (platform.feature().empty() || !may_build() || !fs::exists(script)) return;
  if (platform.obstacle({})) run_attached({{script, "--once", platform.feature()}});
}

void offer_to_install(const std::vector<course::Task>& tasks) {
  std::set<std::string> offered;
  for (const course::Task& task : tasks) {
    if (offered.insert(task.platform).second) offer_to_install(task.platform);
  }
}

}  // namespace cudalab::cli
