#include "grader/harness/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/harness/comparison.hpp"
#include "grader/harness/session.hpp"
#include "support/text.hpp"

namespace cudalab::inline harness {
namespace {

Comparison compare_in_context(const Numbers& got, const Numbers& expected, const Tolerance& tolerance) {
  Comparison comparison{got, expected, tolerance};
  const std::optional<LatestCall>& call = session().latest;
  if (!call) return comparison;
  comparison.fresh_device_bytes = call->fresh_device_bytes;
  comparison.arguments = call->run.arrays;
  comparison.launches_known = call->run.simulation && session().job.worker.platform == "cuda";
  if (call->run.simulation && !call->run.simulation->launches().empty()) {
    comparison.launch = call->run.simulation->launches().back();
  }
  return comparison;
}

/// The start of what the code printed, since a student who debugs with printf wants to see it.
std::string debugging_output() {
  if (!session().latest || trim(session().latest->run.output).empty()) return "";
  const std::string& output = session().latest->run.output;
  return "your code printed:\n" +
         indented(shortened(output, std::min<std::size_t>(first_lines(output, 8).size() + 1, 800)), 2);
}

std::string shown_text(const std::string& text) {
  const std::vector<std::string> lines = split_lines(shortened(text, 1000));
  if (lines.size() <= 1) return fmt::format(" \"{}\"\n", replace_all(shortened(text, 200), "\n", "\\n"));
  return "\n" + indented(first_lines(join(lines, "\n"), 12) + (lines.size() > 12 ? "\n..." : ""), 2);
}

}  // namespace

Numbers::Numbers(const void* values, Shape shape, ElementType type)
    : bytes(static_cast<const std::byte*>(values), shape.size() * type.size), shape(shape), type(type) {}

Numbers::Numbers(const Buffer& buffer) : Numbers(buffer.bytes.data(), buffer.shape, buffer.type) {
  name = buffer.name;
  this->buffer = &buffer;
}

Numbers named(std::string name, Numbers numbers) {
  numbers.name = std::move(name);
  return numbers;
}

Numbers named(std::string name, Numbers numbers, Shape shape) {
  // A returned vector of the wrong length keeps its own shape, and fails on its length.
  if (shape.size() == numbers.shape.size()) numbers.shape = shape;
  return named(std::move(name), std::move(numbers));
}

bool matches(const Numbers& got, const Numbers& expected, const Tolerance& tolerance) {
  if (got.size() != expected.size()) return false;
  for (std::size_t index = 0; index < got.size(); ++index) {
    if (!is_close(got[index], expected[index], tolerance, index)) return false;
  }
  return true;
}

void expect_equal(const Numbers& got, const Numbers& expected, const std::vector<Suspect>& suspects) {
  expect_near(got, expected, {}, suspects);
}

void expect_near(const Numbers& got, const Numbers& expected, const Tolerance& tolerance,
                 const std::vector<Suspect>& suspects) {
  if (got.size() != expected.size()) {
    const std::string lengths = fmt::format("`{}` has {}, where {} were expected", got.name,
                                            counted(got.size(), "value"), with_commas(expected.size()));
    if (got.buffer != nullptr) autograder_fault(lengths);
    fail_wrong_answer({.kind = "wrong-length", .message = lengths});
  }
  if (matches(got, expected, tolerance)) return;

  const Comparison comparison = compare_in_context(got, expected, tolerance);
  Finding finding = find_pattern(comparison);
  for (const Suspect& suspect : suspects) {
    if (finding.kind == "never-written" || !matches(got, suspect.values, tolerance)) continue;
    finding.kind = suspect.kind;
    finding.explanation = suspect.explanation;
    break;
  }
  if (finding.kind != "never-written") finding.details = draw_difference(comparison) + "\n";
  finding.details += debugging_output();
  if (finding.kind != "never-written" && comparison.cells() > 1) {
    finding.map = map_difference(comparison);
    finding.map->values += debugging_output();
  }
  fail_wrong_answer(finding);
}

void expect_value(const std::string& what, long double got, long double expected, const Tolerance& tolerance) {
  if (is_close(got, expected, tolerance, 0)) return;
  const int digits = digits_to_distinguish(got, expected);
  const long double allowed = tolerance.absolute + tolerance.relative * std::abs(expected);
  fail_wrong_answer({.kind = "wrong-value",
                     .message = fmt::format("{} is {}, but should be {}{}", what, format_number(got, digits),
                                            format_number(expected, digits),
                                            allowed > 0 ? ", to within " + format_number(allowed, 2) : ""),
                     .details = debugging_output()});
}

void expect_text(const std::string& what, const std::string& got, const std::string& expected) {
  if (got == expected) return;
  fail_wrong_answer({.kind = "wrong-text",
                     .message = what + " is not as expected",
                     .explanation = trim(got) == trim(expected) ? "They differ only in spaces or line ends." : "",
                     .details = "expected:" + shown_text(expected) + "got:     " + shown_text(got)});
}

}  // namespace cudalab::inline harness
