#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/simulation.hpp"
#include "report/html/picture.hpp"

/// \file
/// The pictures. docs/pictures.md says how to read each.

namespace cudalab::report {

/// One warp's request: by sector, by bank or by address. `array` is in words: "`tile`".
Picture draw_access(const AccessSample& sample, const std::string& array);

/// `splits` is how often the line's branches diverged.
Picture draw_branch(const BranchSample& sample, std::uint64_t splits);

/// Nothing unless the finding is a race, with both its lines.
std::optional<Picture> draw_race(const Finding& finding);

Picture draw_cells(const CellMap& map);

/// Nothing unless there are two copies or kernels to put in order.
std::optional<Picture> draw_streams(const std::vector<Operation>& operations);

/// What a sample's requests cost on average, in a few words: "load: 32 sectors".
std::string summarise(const AccessSample& sample);

/// How bad they are on average.
Tone overall_tone(const AccessSample& sample);

}  // namespace cudalab::report
