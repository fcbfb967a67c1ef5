#pragma once

#include "protocol/samples.hpp"
#include "report/html/picture.hpp"

/// What the pictures of one warp share: a column for each lane, and the warp itself at the top.
namespace cudalab::report::lane_columns {

inline constexpr int pitch = 21;
inline constexpr int cell_width = pitch - 2;
inline constexpr int span = pitch * lanes_per_warp;
inline constexpr int left = Canvas::width - span - 8;
inline constexpr int lanes_top = 26;
inline constexpr int lane_height = 20;

constexpr int column_x(std::size_t column) { return left + pitch * static_cast<int>(column); }
constexpr bool has_lane(std::uint32_t lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

/// A row of lanes, with the `active` ones in `style` and the others idle.
void draw_lanes(Canvas& canvas, const SampledWarp& warp, int y, std::uint32_t active, const char* style);

Canvas canvas_with_warp(const SampledWarp& warp, std::uint32_t active);

}  // namespace cudalab::report::lane_columns
