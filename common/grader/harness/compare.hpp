#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "grader/harness/arrays.hpp"

namespace cudalab::inline harness {

/// A view of numbers to compare. An Array or a std::vector converts to it, and must outlive it.
struct Numbers {
  template <class T>
  Numbers(const std::vector<T>& values) : Numbers(values.data(), values.size(), element_type<T>()) {
    static_assert(is_number_v<T>, "compare structures through fields<>()");
  }

  template <class T>
  Numbers(const Array<T>& array) : Numbers(*array.buffer()) {
    static_assert(is_number_v<T>, "compare structures through fields<>()");
  }

  explicit Numbers(const Buffer& buffer);
  Numbers(const void* values, Shape shape, ElementType type);

  std::size_t size() const { return bytes.size() / type.size; }
  long double operator[](std::size_t index) const { return type.read(&bytes[index * type.size]); }

  std::string name = "result";
  std::span<const std::byte> bytes;
  Shape shape;
  ElementType type;
  std::vector<std::string> field_names;  ///< Several numbers make one cell, as a pixel's channels do.
  const Buffer* buffer = nullptr;
};

/// Gives a vector, such as a returned one, a name and a shape for messages.
Numbers named(std::string name, Numbers numbers, Shape shape);
Numbers named(std::string name, Numbers numbers);

/// Views structures whose members are all of type Field: `fields<std::uint8_t>(pixels, {"r", "g", "b", "a"})`.
template <class Field, class T>
Numbers fields(const Array<T>& array, const std::vector<std::string>& names) {
  Numbers numbers(*array.buffer());
  numbers.type = element_type<Field>();
  numbers.field_names = names;
  return numbers;
}

template <class Field, class T>
Numbers fields(const std::vector<T>& values, const std::vector<std::string>& names = {}) {
  Numbers numbers(values.data(), values.size(), element_type<T>());
  numbers.type = element_type<Field>();
  numbers.field_names = names;
  return numbers;
}

/// A value passes within `absolute + relative * |expected| + each[index]` of the expected one. NaN never passes.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
  std::vector<double> each{};
};

/// A known mistake, and the values that it gives. A wrong answer that matches them gets this diagnosis.
struct Suspect {
  std::string kind;
  Numbers values;
  std::string explanation;
};

/// Whether all values agree. Never fails the test.
bool matches(const Numbers& got, const Numbers& expected, const Tolerance& tolerance = {});

/// Ends the test unless all values agree, showing the inputs, the wrong cells and their pattern.
void expect_equal(const Numbers& got, const Numbers& expected, const std::vector<Suspect>& suspects = {});
void expect_near(const Numbers& got, const Numbers& expected, const Tolerance& tolerance,
                 const std::vector<Suspect>& suspects = {});

/// The same for one number or one text. `what` names it in the message: "the number of cores".
void expect_value(const std::string& what, long double got, long double expected, const Tolerance& tolerance = {});
void expect_text(const std::string& what, const std::string& got, const std::string& expected);

}  // namespace cudalab::inline harness
