#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "grader/worker/memory.hpp"

namespace cudalab::inline harness {

/// The extent of an array. A plain length converts to it; `{rows, columns}` is a matrix stored row by row.
struct Shape {
  Shape(std::size_t length = 0) : rows(1), columns(length), is_matrix(false) {}
  template <class Rows, class Columns>
  Shape(Rows rows, Columns columns) : rows(rows), columns(columns), is_matrix(true) {}
  std::size_t size() const { return rows * columns; }

  std::size_t rows;
  std::size_t columns;
  bool is_matrix;
};

/// How to read one element as a number. `read` is null for a structure.
struct ElementType {
  std::size_t size = 0;
  bool integral = false;
  long double (*read)(const std::byte*) = nullptr;
};

/// This includes half and bfloat16.
template <class T>
constexpr bool is_number_v = std::is_convertible_v<T, float> && !std::is_enum_v<T>;

template <class T>
ElementType element_type() {
  static_assert(std::is_trivially_copyable_v<T>, "only trivially copyable values reach the student's code");
  if constexpr (is_number_v<T>) {
    return {sizeof(T), std::is_integral_v<T>, [](const std::byte* bytes) -> long double {
              std::array<std::byte, sizeof(T)> copy{};
              std::memcpy(copy.data(), bytes, sizeof(T));
              return static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(std::bit_cast<T>(copy));
            }};
  } else {
    return {sizeof(T), false, nullptr};
  }
}

enum class Role { input, output, in_out };

/// The untyped state of an Array.
struct Buffer {
  std::string name;  ///< That of the parameter it was last passed as.
  Memory memory = Memory::host;
  Role role = Role::input;
  Shape shape;
  ElementType type;
  std::vector<std::byte> before;  ///< As the last call received it.
  std::vector<std::byte> bytes;   ///< As the last call left it.
};

/// Copies `count` values, or fills the buffer with poison if it is an output.
std::shared_ptr<Buffer> make_buffer(Memory memory, Role role, Shape shape, ElementType type, const void* values,
                                    std::size_t count);

/// A pointer into an array.
struct Pointer {
  std::shared_ptr<Buffer> buffer;
  std::size_t first = 0;
};

/// An array that the student's code receives as a pointer. After a call it holds what the code left in it.
template <class T>
class Array {
 public:
  explicit Array(std::shared_ptr<Buffer> buffer) : buffer_(std::move(buffer)) {}

  std::size_t size() const { return buffer_->shape.size(); }
  const T* data() const { return reinterpret_cast<const T*>(buffer_->bytes.data()); }
  const T& operator[](std::size_t index) const { return data()[index]; }
  std::vector<T> values() const { return {data(), data() + size()}; }
  /// To pass `array + first` in place of the array's start.
  Pointer from(std::size_t first) const { return {buffer_, first}; }
  const std::shared_ptr<Buffer>& buffer() const { return buffer_; }

 private:
  std::shared_ptr<Buffer> buffer_;
};

/// An array that must come back unchanged.
template <class T>
Array<T> input(Memory memory, const std::vector<T>& values, Shape shape) {
  return Array<T>(make_buffer(memory, Role::input, shape, element_type<T>(), values.data(), values.size()));
}

template <class T>
Array<T> input(Memory memory, const std::vector<T>& values) {
  return input(memory, values, values.size());
}

/// An array that the code reads and changes.
template <class T>
Array<T> in_out(Memory memory, const std::vector<T>& values, Shape shape) {
  return Array<T>(make_buffer(memory, Role::in_out, shape, element_type<T>(), values.data(), values.size()));
}

template <class T>
Array<T> in_out(Memory memory, const std::vector<T>& values) {
  return in_out(memory, values, values.size());
}

/// An array that starts poisoned, for the code to fill.
template <class T>
Array<T> output(Memory memory, Shape shape) {
  return Array<T>(make_buffer(memory, Role::output, shape, element_type<T>(), nullptr, shape.size()));
}

}  // namespace cudalab::inline harness
