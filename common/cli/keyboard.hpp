#pragma once

#include <termios.h>

#include <optional>
#include <string>

namespace cudalab::cli {

/// While it lives, single keys come from standard input without Enter, and are not echoed.
class Keyboard {
 public:
  /// What Ctrl-C and Ctrl-D give. They are keys here, so that the terminal is always put back.
  static constexpr char interrupt = 3;
  static constexpr char end_of_input = 4;

  Keyboard();
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// Waits this long for a key. Once a pipe has ended, it only waits.
  std::optional<char> key(int milliseconds);

 private:
  std::optional<termios> saved_;
  bool ended_ = false;
};

/// Asks on standard error, and reads a line. Anything but yes is no.
bool user_confirms(const std::string& question);

}  // namespace cudalab::cli
