#pragma once

#include <optional>
#include <string>
#include <vector>

#include "speed/results.hpp"

/// \file
/// Charts as SVG, drawn by gnuplot. Each throws SetupError if gnuplot is missing or fails.

namespace cudalab::comparison {

struct Bar {
  std::string label{};
  double own = 0;
  std::optional<double> peer{};
};

/// Bars across, from the top down. The peer's value is a thin bar under each.
std::string bar_chart(const std::vector<Bar>& bars, const std::string& axis, const std::string& peer);

/// `all` holds the same experiment on every machine, so that their charts share axes and colours.
std::string line_chart(const speed::ExperimentResult& experiment,
                       const std::vector<const speed::ExperimentResult*>& all);

/// The names of the series of any of them, in order of appearance.
std::vector<std::string> series_names(const std::vector<const speed::ExperimentResult*>& all);

}  // namespace cudalab::comparison
