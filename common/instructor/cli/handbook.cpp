#include <fmt/format.h>

#include "cli/installation.hpp"
#include "instructor/cli/commands.hpp"
#include "instructor/handbook/site.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::instructor {

int handbook_command() {
  const course::Course course(cli::workspace_root());
  const fs::path site = course.root() / ".cudalab/handbook";
  if (!ensure_writable(site)) throw SetupError(fmt::format("cannot write to {}", display_path(site)));
  const FileLock lock(site.string() + ".lock");
  const std::vector<std::string> faults =
      handbook::build_handbook(editions::student_edition(editions::whole_syllabus(course)), site);
  for (const std::string& fault : faults) fmt::print(stderr, "cudalab: {}\n", printable(fault));
  fmt::print("Open this in a browser: {}\n", printable((site / "index.html").string()));
  return faults.empty() ? cli::all_is_well : cli::something_failed;
}

}  // namespace cudalab::instructor
