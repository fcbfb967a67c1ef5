#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/worker/adapter.hpp"
#include "grader/worker/memory.hpp"

/// \file
/// What passes between an autograder and a worker. For each call the autograder writes a request to a file and sends
/// one byte down the channel; the worker writes a reply to another file and sends one byte back.

namespace cudalab::worker {

inline constexpr int channel_descriptor = 3;

/// Fills outputs and the margins of host arrays. As a float or a double it is NaN, so it spoils whatever uses it.
inline constexpr std::string_view poison = "\xEF\xBE\xFD\xFF";

/// `bytes` of poison.
std::string poisoned(std::size_t bytes);

struct ArrayMessage {
  std::string name;
  Memory memory = Memory::host;
  std::string bytes;
  bool overrun = false;  ///< In a reply: a margin of this host array was written.
};

struct ArgumentMessage {
  Value::Kind kind = Value::Kind::null;
  long long integer = 0;
  double real = 0;
  std::string bytes;
  std::size_t element_size = 0;
  std::size_t array = 0;
  std::size_t offset = 0;
};

struct Request {
  std::string function;
  std::vector<ArrayMessage> arrays;
  std::vector<ArgumentMessage> arguments;
  std::vector<Request> earlier{};  ///< Calls to make first, in the same process. Nothing of them is judged.
};

struct Reply {
  std::string refusal;       ///< Why the call could not be made. No fault of the student's.
  std::string device_error;  ///< The CUDA error that kept the results from being fetched.
  std::vector<ArrayMessage> arrays;
  std::string result;
  std::size_t result_element_size = 0;
  std::string fresh_device_bytes;  ///< What the simulator fills new allocations with.
  bool read_keyboard = false;
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// Nothing for a damaged message, or one of another format.
std::optional<Request> decode_request(std::string_view bytes);
std::optional<Reply> decode_reply(std::string_view bytes);

}  // namespace cudalab::worker
