#include "instructor/comparison/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/html/markup.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace cudalab::comparison {
namespace {

// Okabe and Ito's palette, which colour-blind readers can tell apart, without its yellow.
constexpr std::array<const char*, 7> colours = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                                "#56b4e9", "#cc79a7", "#000000"};
constexpr std::array<int, 7> marks = {7, 5, 9, 11, 13, 6, 4};

/// A gnuplot script. gnuplot can run commands, so no text from a result file enters it: the script holds a stand-in of
/// the same length, and the text takes its place in the finished SVG.
class Plot {
 public:
  Plot(int width, int height) {
    add("set terminal svg size {},{} font 'sans-serif,13' noenhanced background '#ffffff'", width, height);
    add("set border 3 linecolor '#5a6675'; set tics nomirror out scale 0.5; unset mxtics; unset mytics");
  }

  template <class... Values>
  void add(fmt::format_string<Values...> line, Values&&... values) {
    script_ += fmt::format(line, std::forward<Values>(values)...) + "\n";
  }

  std::string quoted(const std::string& text) {
    const std::string brief = shortened(text, 64);
    texts_.emplace_back(fmt::format("{:_<{}}", fmt::format("Q{}Q", texts_.size()), brief.size()), brief);
    return "'" + texts_.back().first + "'";
  }

  std::string draw() const {
    if (!find_program("gnuplot"))
      throw SetupError("the charts need gnuplot. scripts/install-optional report installs it");
    const TemporaryFolder folder;
    write_file(folder.path() / "chart", script_);
    Outcome drawn =
        run_captured({{"gnuplot", "--default-settings", "chart"}, folder.path(), {{"LC_ALL", "C"}}}, {.seconds = 60});
    if (!drawn.succeeded()) throw SetupError("gnuplot failed: " + last_lines(trim(drawn.errors), 3));
    // The empty comment keeps a text that looks like a stand-in from being taken for one.
    for (const auto& [stand_in, text] : texts_)
      drawn.output = replace_all(drawn.output, ">" + stand_in + "<", ">" + report::Markup(text).str() + "<!----><");
    return drawn.output;
  }

 private:
  std::string script_;
  std::vector<std::pair<std::string, std::string>> texts_;
};

/// As in "64", "4Ki" and "16Mi".
std::string tick_text(double x) {
  for (const auto& [unit, suffix] : {std::pair(1 << 30, "Gi"), std::pair(1 << 20, "Mi"), std::pair(1 << 10, "Ki")}) {
    if (x > 0 && std::fmod(x, unit) == 0) return fmt::format("{}{}", x / unit, suffix);
  }
  return fmt::format("{:g}", x);
}

void set_axes(Plot& plot, const speed::Captions& captions, const std::vector<const speed::ExperimentResult*>& all) {
  std::set<double> xs, ys;
  for (const speed::ExperimentResult* experiment : all) {
    for (const speed::Series& series : experiment->series) {
      for (const speed::Point& point : series.points) xs.insert(point.x), ys.insert(point.times.ms);
    }
  }
  const double left = *xs.begin(), right = *xs.rbegin(), top = *ys.rbegin();
  if (captions.logarithmic_x && left > 0) {
    plot.add("set logscale x 2; set xrange [{:e}:{:e}]", left / 1.3, right * 1.3);
  } else {
    plot.add("set xrange [{:e}:{:e}]", left, right > left ? right : 2 * left + 1);
  }
  std::vector<std::string> ticks;
  ticks.reserve(xs.size());
  for (const double x : xs) ticks.push_back(fmt::format("'{}' {:e}", tick_text(x), x));
  if (ticks.size() <= 12) plot.add("set xtics ({})", join(ticks, ", "));
  if (captions.logarithmic_y) {
    plot.add("set logscale y; set yrange [{:e}:{:e}]", *ys.begin() / 1.5, top * 1.5);
  } else {
    plot.add("set yrange [0:{:e}]", top * 1.08);
  }
  plot.add("set xlabel {}; set ylabel 'Median ms'; set grid ytics linetype 1 linecolor '#e3e7ed'",
           plot.quoted(captions.x_label));
}

}  // namespace

std::string bar_chart(const std::vector<Bar>& bars, const std::string& axis, const std::string& peer) {
  Plot plot(900, 100 + 36 * static_cast<int>(bars.size()));
  double longest = 0;
  std::vector<std::string> ticks;
  plot.add("$bars << END");
  for (const Bar& bar : bars) {
    plot.add("{} {:e} {:e} \"{}\"", ticks.size(), bar.own, bar.peer.value_or(0), speed::figure(bar.own));
    ticks.push_back(fmt::format("{} {}", plot.quoted(bar.label), ticks.size()));
    longest = std::max({longest, bar.own, bar.peer.value_or(0)});
  }
  plot.add("END\nset ytics ({}) scale 0; set yrange [{}:-0.6]", join(ticks, ", "), bars.size() - 0.4);
  plot.add("set xrange [0:{:e}]; set xlabel {}; set grid xtics linetype 1 linecolor '#e3e7ed'", longest * 1.12,
           plot.quoted(axis));
  plot.add("set style fill solid noborder; set key above left Left reverse samplen 1.5 width 2");
  plot.add(
      "plot $bars using 2:1:(0):2:($1-0.38):($1+0.12) with boxxyerror linecolor '{}' title 'Answer', "
      "$bars using 3:1:(0):3:($1+0.16):($1+0.36) with boxxyerror linecolor '#9aa5b3' title {}, "
      "$bars using 2:($1-0.13):4 with labels left offset 0.4,0 notitle",
      colours.front(), plot.quoted(peer));
  return plot.draw();
}

std::vector<std::string> series_names(const std::vector<const speed::ExperimentResult*>& all) {
  std::vector<std::string> names;
  for (const speed::ExperimentResult* experiment : all) {
    for (const speed::Series& series : experiment->series) {
      if (!series.points.empty() && std::ranges::count(names, series.name) == 0) names.push_back(series.name);
    }
  }
  return names;
}

std::string line_chart(const speed::ExperimentResult& experiment,
                       const std::vector<const speed::ExperimentResult*>& all) {
  const std::vector<std::string> names = series_names(all);
  Plot plot(520, 350 + 10 * static_cast<int>(names.size()));
  set_axes(plot, experiment.captions, all);
  std::vector<std::string> lines;
  for (const speed::Series& series : experiment.series) {
    if (series.points.empty()) continue;
    plot.add("$line{} << END", lines.size());
    for (const speed::Point& point : series.points) plot.add("{:e} {:e}", point.x, point.times.ms);
    plot.add("END");
    const std::size_t place = std::ranges::find(names, series.name) - names.begin();
    lines.push_back(fmt::format(
        "$line{} with linespoints linewidth 2 linecolor '{}' dashtype {} pointtype {} pointsize 0.7 title {}",
        lines.size(), colours.at(place % colours.size()), 1 + place / colours.size(), marks.at(place % marks.size()),
        plot.quoted(series.name)));
  }
  plot.add("set key below Left reverse samplen 2 height 1\nplot {}", join(lines, ", "));
  return plot.draw();
}

}  // namespace cudalab::comparison
