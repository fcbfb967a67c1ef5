#include "report/html/lanes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cudalab::report::lane_columns {

void draw_lanes(Canvas& canvas, const SampledWarp& warp, int y, std::uint32_t active, const char* style) {
  for (unsigned lane = 0; lane < std::min<std::size_t>(warp.threads.size(), lanes_per_warp); ++lane) {
    const bool works = has_lane(active, lane);
    canvas.box(works ? style : "idle", column_x(lane), y, cell_width, lane_height, "thread " + warp.threads[lane]);
    canvas.text(works ? "tiny" : "tiny faint", column_x(lane) + cell_width / 2, y + 14, std::to_string(lane));
  }
}

Canvas canvas_with_warp(const SampledWarp& warp, std::uint32_t active) {
  Canvas canvas;
  if (warp.threads.empty()) return canvas;
  canvas.text("note left", left, lanes_top - 9,
              fmt::format("Warp {} of block {} has a lane for each thread from {} to {}", warp.number, warp.block,
                          warp.threads.front(), warp.threads.back()));
  canvas.text("note right", left - 8, lanes_top + 14, "lane");
  draw_lanes(canvas, warp, lanes_top, active, "busy");
  return canvas;
}

}  // namespace cudalab::report::lane_columns
