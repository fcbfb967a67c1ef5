#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "grader/harness/arrays.hpp"
#include "grader/worker/adapter.hpp"
#include "protocol/settings.hpp"
#include "protocol/simulation.hpp"

namespace cudalab::inline harness {

/// The circumstances of one call. With `devices` or `driver` set, the test is left out on a GPU.
struct Setup {
  std::string about{};  ///< Words that describe the case, shown beside the call: "a machine with two GPUs".
  std::optional<std::vector<DeviceProfile>> devices{};
  bool driver = true;
  std::vector<std::string> provokes{};  ///< Kinds of finding that this case causes on purpose. They cost nothing.
  bool may_exit = false;                ///< Whether the code may end the program instead of returning.
  std::uint64_t budget = 50'000'000;    ///< Warp instructions, after which a kernel counts as endless.
  int seconds = 10;                     ///< After which host code counts as endless.
  int ranks = 4;                        ///< For MPI.
  std::vector<std::string> opencl = {"oclgrind"};  ///< The OpenCL platforms that there are: oclgrind, pocl or both.
  std::uint64_t schedule = 0;  ///< Seeds a hostile order of blocks and warps on the simulator. 0 runs them in turn.
};

/// One argument of a call: a number, an Array, a structure, a string, a vector or nullptr.
struct Argument {
  using Kind = worker::Value::Kind;

  Argument(std::nullptr_t) : kind(Kind::null) {}
  Argument(const Pointer& pointer) : kind(Kind::array), pointer(pointer) {}
  Argument(const std::string& text) : kind(Kind::bytes), bytes(text), element_size(1), is_text(true) {}
  Argument(const char* text) : Argument(std::string(text)) {}

  template <class T>
  Argument(const Array<T>& array) : Argument(array.from(0)) {}

  template <class T>
  Argument(const std::vector<T>& values)
      : kind(Kind::bytes),
        bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)),
        element_size(element_type<T>().size) {}

  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>)
  Argument(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      kind = Kind::integer;
      integer = static_cast<long long>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      kind = Kind::real;
      real = value;
    } else {
      bytes.assign(reinterpret_cast<const char*>(&value), sizeof(T));
      element_size = sizeof(T);
    }
  }

  Kind kind = Kind::bytes;
  long long integer = 0;
  double real = 0;
  std::string bytes;
  std::size_t element_size = 0;
  bool is_text = false;
  Pointer pointer;
};

/// What came of one call.
struct Run {
  std::string output;            ///< Standard output, from host and device.
  std::string errors;            ///< Standard error.
  std::optional<int> exit_code;  ///< Set if the code ended the program, which needs Setup::may_exit.
  std::vector<std::shared_ptr<Buffer>> arrays;
  std::optional<Simulation> simulation;
  std::string result;
  std::size_t result_element_size = 0;

  /// What the simulator saw. On a GPU this ends the test, as not run: guard it with on_simulator() to go on.
  const Simulation& report() const;

  /// The return value: a number, a trivially copyable structure, a std::string or a std::vector.
  template <class T>
  T returned() const {
    if constexpr (std::is_trivially_copyable_v<T>) {
      require_result(sizeof(T), true);
      T value;
      std::memcpy(&value, result.data(), sizeof(T));
      return value;
    } else {
      using Element = typename T::value_type;
      require_result(sizeof(Element), false);
      T values(result.size() / sizeof(Element), Element{});
      result.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Element));
      return values;
    }
  }

 private:
  void require_result(std::size_t element_size, bool single) const;
};

/// Calls one of the manifest's `functions` in a worker process. The test fails here if the code does not return,
/// meets a fatal finding or changes an input. Other findings cost the points for a clean run.
Run call_with(const Setup& setup, std::string_view function, const std::vector<Argument>& arguments);

template <class... Arguments>
Run call(const Setup& setup, std::string_view function, const Arguments&... arguments) {
  return call_with(setup, function, {Argument(arguments)...});
}

template <class... Arguments>
Run call(std::string_view function, const Arguments&... arguments) {
  return call_with({}, function, {Argument(arguments)...});
}

}  // namespace cudalab::inline harness
