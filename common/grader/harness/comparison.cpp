#include "grader/harness/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/worker/messages.hpp"

namespace cudalab::inline harness {
namespace {

/// Whether `bytes`, which lie at `offset` in their array, continue a pattern that fills the array.
bool repeats(std::span<const std::byte> bytes, std::size_t offset, std::string_view pattern) {
  return !pattern.empty() && std::ranges::all_of(bytes, [&](std::byte byte) {
    return byte == static_cast<std::byte>(pattern[offset++ % pattern.size()]);
  });
}

}  // namespace

bool is_close(long double got, long double expected, const Tolerance& tolerance, std::size_t index) {
  if (!std::isfinite(got) || !std::isfinite(expected)) return got == expected;
  const double own = tolerance.each.empty() ? 0 : tolerance.each.at(index);
  return std::abs(got - expected) <= tolerance.absolute + tolerance.relative * std::abs(expected) + own;
}

bool Comparison::agrees(std::size_t got_cell, std::size_t expected_cell) const {
  const std::size_t count = fields();
  for (std::size_t field = 0; field < count; ++field) {
    const std::size_t index = expected_cell * count + field;
    if (!is_close(got[got_cell * count + field], expected[index], tolerance, index)) return false;
  }
  return true;
}

bool Comparison::is_untouched(std::size_t cell) const {
  const std::size_t size = fields() * got.type.size;
  const std::size_t offset = cell * size;
  const std::span<const std::byte> bytes = got.bytes.subspan(offset, size);
  if (repeats(bytes, offset, worker::poison) || repeats(bytes, offset, fresh_device_bytes)) return true;
  return got.buffer != nullptr && got.buffer->before.size() == got.bytes.size() &&
         std::equal(bytes.begin(), bytes.end(), got.buffer->before.begin() + offset);
}

std::size_t Comparison::first_wrong() const {
  std::size_t cell = 0;
  while (cell < cells() && !is_wrong(cell)) ++cell;
  return cell;
}

std::size_t Comparison::wrong_count() const {
  std::size_t count = 0;
  for (std::size_t cell = 0; cell < cells(); ++cell) count += is_wrong(cell) ? 1 : 0;
  return count;
}

std::string Comparison::cell_name(std::size_t cell) const {
  if (!got.shape.is_matrix) return fmt::format("{}[{}]", got.name, cell);
  return fmt::format("{} at row {}, column {}", got.name, cell / got.shape.columns, cell % got.shape.columns);
}

std::string format_number(long double value, int digits) {
  if (std::isnan(value)) return "NaN";
  const bool whole = value == std::trunc(value) && std::abs(value) < 2e19L;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

int digits_to_distinguish(long double a, long double b) {
  int digits = 6;
  while (digits < 17 && a != b && format_number(a, digits) == format_number(b, digits)) ++digits;
  return digits;
}

}  // namespace cudalab::inline harness
