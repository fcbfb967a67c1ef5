#include "platforms/picture_data.hpp"

#include <algorithm>
#include <map>

namespace cudalab::platforms {
namespace {

PictureData with_shown_names(PictureData picture_data) {
  if (!picture_data.simulation) return picture_data;
  std::map<std::string, std::string> shown;
  const auto rename = [&](auto& entries) {
    for (auto& entry : entries) {
      if (!shown.contains(entry.file)) {
        std::vector<Location> place = {{.file = entry.file}};
        toolchain::resolve_locations(place, picture_data.sources);
        shown[entry.file] = place.front().file;
      }
      entry.file = shown.at(entry.file);
    }
  };
  for (Kernel& kernel : picture_data.simulation->kernels) rename(kernel.lines);
  rename(picture_data.simulation->allocations);
  rename(picture_data.simulation->operations);
  return picture_data;
}

}  // namespace

PictureData picture_data_of_call(const std::vector<toolchain::Source>& sources, const std::string& call,
                                 const std::string& report) {
  return with_shown_names({sources, call, parse_simulation(report)});
}

PictureData picture_data_of_program(const std::vector<toolchain::Source>& sources, const Simulation& simulation) {
  PictureData picture_data = with_shown_names({sources, "", simulation});
  for (const Kernel& kernel : picture_data.simulation->kernels) {
    for (const LineCounts& line : kernel.lines) {
      if (std::ranges::count(picture_data.sources, line.file, &toolchain::Source::shown) > 0 ||
          !try_read_file(line.file, 1))
        continue;
      picture_data.sources.push_back(toolchain::read_source(line.file, "", line.file));
    }
  }
  return picture_data;
}

}  // namespace cudalab::platforms
