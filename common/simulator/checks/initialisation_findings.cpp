// What is said about an unset value.
#include <fmt/format.h>

#include "simulator/checks/describe.hpp"
#include "simulator/checks/initialisation.hpp"

namespace cudalab::checks {
namespace {

Finding explain_origin(const machine::Launch& launch, const Origin& origin, const std::string& thread) {
  const auto finding = [&](std::string message, const char* explanation, std::string note) {
    return Finding{
        kind::uninitialized_read, std::move(message), explanation, {at_site(launch, origin.site, std::move(note))}};
  };
  if (origin.source == Origin::variable) {
    return finding("use of a variable that has not been set",
                   "A local variable starts out holding garbage, not zero. Give it a value where it is declared, as in "
                   "`float sum = 0;`.",
                   "used by " + thread);
  }
  if (origin.source == Origin::absent_lane) {
    return finding("use of a value shuffled from a lane that takes no part",
                   "That lane has returned, lies beyond the block, or is not in the mask, so its value is undefined. "
                   "Keep every lane running with a neutral value, or use the result only if the other lane has data.",
                   fmt::format("{} reads lane {}", thread, origin.element));
  }
  if (origin.source != Origin::memory) {
    return finding("read of a part of a local array or structure that this thread has not written",
                   origin.source == Origin::local_array_of_others
                       ? "Each thread has its own copy, and other threads wrote this part only in theirs. If the "
                         "block's threads should use one array, declare it __shared__. If not, set all of it first."
                       : "Local arrays and structures start out holding garbage, not zeros. Set them where they are "
                         "declared, as in `float sums[4] = {};`.",
                   "read by " + thread);
  }
  return finding(
      "read of a part of " + describe_region(*origin.region) + " that nothing has written",
      origin.region->kind == machine::Region::shared
          ? "Shared memory starts out holding garbage in every block. Write each slot that is read, also "
            "from threads that have no data."
          : "Fresh memory holds garbage, not zeros. Copy or set all of it first, and give the size in bytes.",
      fmt::format("element {} read by {}", origin.element, thread));
}

}  // namespace

void InitialisationCheck::report(const machine::Warp& warp, const RowTaint& row, machine::LaneMask lanes,
                                 machine::Site site, Effect effect) {
  for (const unsigned lane : machine::EachLane{row.lanes & lanes}) report(warp, row.by_lane[lane], site, effect);
}

void InitialisationCheck::report(const machine::Warp& warp, const Taint& taint, machine::Site site, Effect effect) {
  const Taint cause = used(taint, site);
  const Origin& origin = cause.origin;
  if (!cause || findings_.contains(origin.site)) return;
  Finding finding =
      explain_origin(launch_, origin, describe_thread(launch_.shape(), warp.block().number(), origin.thread));
  const Location use = effect == Effect::result ? at_site(launch_, origin.first_use, "the value is used here")
                                                : at_site(launch_, site,
                                                          effect == Effect::branch ? "the value decides this branch"
                                                                                   : "the value decides this address");
  if (use.line != finding.locations[0].line) finding.locations.push_back(use);
  if (origin.region != nullptr) add_history(finding, *origin.region);
  finding.region = origin.region;
  finding.first_step = origin.step;
  findings_.emplace(origin.site, std::move(finding));
}

std::vector<Finding> InitialisationCheck::findings() const {
  std::vector<Finding> all;
  all.reserve(findings_.size());
  for (const auto& [site, finding] : findings_) all.emplace_back(finding).count = uses_.at(site);
  return all;
}

}  // namespace cudalab::checks
