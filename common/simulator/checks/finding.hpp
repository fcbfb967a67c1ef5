#pragma once

#include "protocol/finding.hpp"
#include "simulator/machine/region.hpp"

namespace cudalab::checks {

/// A place in the host program. Its line is looked up only if the finding is kept.
inline Location at_host(machine::HostSite site, std::string note) {
  return {.note = std::move(note), .host_site = site};
}

/// A finding, and what tells cause from consequence before it is reported.
struct Finding : protocol::Finding {
  Finding(kind::Name kind, std::string message, std::string explanation, std::vector<Location> locations)
      : protocol::Finding{kind, std::move(message), std::move(explanation), "", std::move(locations)} {}

  bool wild = false;  ///< a fault so far from any allocation that its address was probably garbage
  const machine::Region* region = nullptr;
  std::uint64_t first_step = 0;
};

}  // namespace cudalab::checks
