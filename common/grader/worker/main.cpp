// The program around a student's file. Linking with --wrap=main puts it in the place of the student's own main.
//   worker REQUEST REPLY          answers calls, as messages.hpp describes
//   worker --once REQUEST REPLY   answers one call and ends, with no channel
//   worker --main ARGUMENTS       runs the student's main

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <deque>
#include <fstream>
#include <iostream>
#include <sstream>

#include "grader/worker/platform.hpp"

namespace cudalab::worker {
namespace {

// Student code calls back into these, through the adapter.
const char* reply_file = nullptr;
bool has_channel = true;
Reply* reply = nullptr;
const Value* first_argument = nullptr;

void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

void send_reply() {
  flush_output();
  std::ofstream(reply_file, std::ios::binary) << encode(*reply);
  if (!has_channel) _exit(0);  // at once, since tidying up could still crash
  if (write(channel_descriptor, "", 1) != 1) _exit(1);
}

[[noreturn]] void refuse(const std::string& reason) {
  reply->refusal = reason;
  send_reply();
  _exit(1);
}

const Function& find_function(const std::string& name) {
  for (const Function* function = graded_functions; function->name != nullptr; ++function) {
    if (name == function->name) return *function;
  }
  refuse("the worker has no function " + name);
}

Value to_value(ArgumentMessage& argument, const std::deque<PlacedArray>& arrays) {
  Value value{argument.kind, argument.integer, argument.real, nullptr, 0, argument.element_size};
  if (argument.kind == Value::Kind::bytes) {
    value.data = argument.bytes.data();
    value.bytes = argument.bytes.size();
  } else if (argument.kind == Value::Kind::array) {
    const PlacedArray& array = arrays.at(argument.array);
    value.data = array.data() + argument.offset;
    value.bytes = array.message().bytes.size() - argument.offset;
  }
  return value;
}

/// Places the request's arrays in `arrays`.
std::vector<Value> place_arguments(Request& request, std::deque<PlacedArray>& arrays) {
  platform().prepare(request);
  for (ArrayMessage& message : request.arrays) {
    const PlacedArray& array = arrays.emplace_back(std::move(message));
    if (!array.error().empty()) refuse("cannot place " + array.message().name + ": " + array.error());
  }
  std::vector<Value> values;
  values.reserve(request.arguments.size());
  for (ArgumentMessage& argument : request.arguments) values.push_back(to_value(argument, arrays));
  first_argument = values.data();
  return values;
}

/// What these calls print is thrown away.
void make_earlier_calls(std::vector<Request>& requests) {
  if (requests.empty()) return;
  const int output = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  for (Request& request : requests) {
    std::deque<PlacedArray> arrays;
    find_function(request.function).call(place_arguments(request, arrays).data());
  }
  flush_output();
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
}

void answer(Request request) {
  make_earlier_calls(request.earlier);
  std::deque<PlacedArray> arrays;
  const std::vector<Value> values = place_arguments(request, arrays);
  const Function& function = find_function(request.function);
  platform().begin_call(arrays, *reply);
  function.call(values.data());
  // Host arrays are taken as the caller would find them, before anything waits for the device.
  for (PlacedArray& array : arrays) {
    if (array.message().memory == Memory::host) array.fetch();
  }
  platform().end_call(*reply);

  for (PlacedArray& array : arrays) {
    if (array.message().memory != Memory::host && reply->device_error.empty()) array.fetch();
    if (reply->device_error.empty()) reply->device_error = array.error();
    reply->arrays.push_back(array.message());
  }
  reply->read_keyboard = std::feof(stdin) != 0;
  send_reply();
}

void serve(const char* request_file) {
  Reply fresh;
  reply = &fresh;
  std::ostringstream bytes;
  bytes << std::ifstream(request_file, std::ios::binary).rdbuf();
  std::optional<Request> request = decode_request(bytes.str());
  if (!request) refuse("the worker cannot read the request");
  answer(std::move(*request));
  reply = nullptr;
}

}  // namespace

void require(bool fits, const Value& argument, const char* parameter) {
  if (!fits) refuse("argument " + std::to_string(&argument - first_argument + 1) + " must be " + parameter);
}

void set_result(const void* data, Size count, Size element_size) {
  reply->result.assign(static_cast<const char*>(data), count * element_size);
  reply->result_element_size = element_size;
}

void set_result(const char* text) {
  const std::string copy = text == nullptr ? "" : text;
  set_result(copy.data(), copy.size(), 1);
}

}  // namespace cudalab::worker

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" [[gnu::weak]] int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
  if (argc >= 2 && std::string_view(argv[1]) == "--main" && __real_main != nullptr) {
    return __real_main(argc - 1, argv + 1);
  }
  using namespace cudalab::worker;
  has_channel = argc != 4 || std::string_view(argv[1]) != "--once";
  if (has_channel && argc != 3) return 2;
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // so that a crash loses none of the student's debugging output
  reply_file = argv[argc - 1];
  if (!has_channel) serve(argv[argc - 2]);
  for (char go = 0; has_channel && read(channel_descriptor, &go, 1) == 1;) serve(argv[argc - 2]);
  _exit(0);
}
// NOLINTEND(bugprone-reserved-identifier)
