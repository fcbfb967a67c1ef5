#include "grader/harness/arrays.hpp"

#include <fmt/format.h>

#include "grader/harness/session.hpp"

namespace cudalab::inline harness {

std::shared_ptr<Buffer> make_buffer(Memory memory, Role role, Shape shape, ElementType type, const void* values,
                                    std::size_t count) {
  if (count != shape.size()) {
    autograder_fault(fmt::format("{} values do not fill {} x {} cells", count, shape.rows, shape.columns));
  }
  const std::string poison = role == Role::output ? worker::poisoned(count * type.size) : "";
  const auto* first = static_cast<const std::byte*>(role == Role::output ? poison.data() : values);
  return std::make_shared<Buffer>(Buffer{"", memory, role, shape, type, {}, {first, first + count * type.size}});
}

}  // namespace cudalab::inline harness
