#include "grader/worker/messages.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace cudalab::worker {
namespace {

constexpr std::size_t format = 1;

/// The one list of each message's fields, for writing and for reading.
template <class Archive, class Message>
void visit_fields(Archive& archive, Message& message) {
  using Plain = std::remove_const_t<Message>;
  const auto each = [&](auto&... fields) { (archive.field(fields), ...); };
  if constexpr (std::is_same_v<Plain, ArrayMessage>) {
    each(message.name, message.memory, message.bytes, message.overrun);
  } else if constexpr (std::is_same_v<Plain, ArgumentMessage>) {
    each(message.kind, message.integer, message.real, message.bytes, message.element_size, message.array,
         message.offset);
  } else if constexpr (std::is_same_v<Plain, Request>) {
    each(message.function, message.arrays, message.arguments, message.earlier);
  } else {
    each(message.refusal, message.device_error, message.arrays, message.result, message.result_element_size,
         message.fresh_device_bytes, message.read_keyboard);
  }
}

struct Writer {
  template <class T>
  void field(const T& number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof(T));
  }

  void field(const std::string& text) {
    field(text.size());
    bytes += text;
  }

  template <class T>
  void field(const std::vector<T>& items) {
    field(items.size());
    for (const T& item : items) visit_fields(*this, item);
  }

  std::string bytes;
};

struct Reader {
  std::string_view take(std::size_t count) {
    intact = intact && count <= rest.size();
    const std::string_view taken = rest.substr(0, intact ? count : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }

  template <class T>
  void field(T& number) {
    take(sizeof(T)).copy(reinterpret_cast<char*>(&number), sizeof(T));
  }

  void field(bool& flag) { flag = take(1) == "\1"; }

  void field(std::string& text) {
    std::size_t size = 0;
    field(size);
    text = take(size);
  }

  template <class T>
  void field(std::vector<T>& items) {
    std::size_t count = 0;
    field(count);
    while (intact && items.size() < count) visit_fields(*this, items.emplace_back());
  }

  std::string_view rest;
  bool intact = true;
};

template <class Message>
std::string write(const Message& message) {
  Writer writer;
  writer.field(format);
  visit_fields(writer, message);
  return std::move(writer.bytes);
}

template <class Message>
std::optional<Message> read(std::string_view bytes) {
  Reader reader{bytes};
  std::size_t stated_format = 0;
  reader.field(stated_format);
  Message message;
  visit_fields(reader, message);
  if (stated_format != format || !reader.intact || !reader.rest.empty()) return std::nullopt;
  return message;
}

}  // namespace

std::string poisoned(std::size_t bytes) {
  std::string filled(poison);
  while (filled.size() < bytes) filled.append(filled, 0, std::min(filled.size(), bytes - filled.size()));
  filled.resize(bytes);
  return filled;
}

std::string encode(const Request& request) { return write(request); }
std::string encode(const Reply& reply) { return write(reply); }
std::optional<Request> decode_request(std::string_view bytes) { return read<Request>(bytes); }
std::optional<Reply> decode_reply(std::string_view bytes) { return read<Reply>(bytes); }

}  // namespace cudalab::worker
