#include "cli/keyboard.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>

namespace cudalab::cli {

Keyboard::Keyboard() {
  termios mode{};
  if (tcgetattr(STDIN_FILENO, &mode) != 0) return;
  saved_ = mode;
  mode.c_lflag &= ~(ICANON | ECHO | ISIG);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

Keyboard::~Keyboard() {
  if (saved_) tcsetattr(STDIN_FILENO, TCSANOW, &*saved_);
}

std::optional<char> Keyboard::key(int milliseconds) {
  pollfd input{ended_ ? -1 : STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, milliseconds) <= 0) return std::nullopt;
  std::array<char, 16> bytes{};
  // An arrow key is several bytes, of which none is a letter that was meant.
  const ssize_t count = read(STDIN_FILENO, bytes.data(), saved_ ? bytes.size() : 1);
  if (count > 0) return bytes.front();
  ended_ = true;
  return saved_ ? std::optional(end_of_input) : std::nullopt;
}

bool user_confirms(const std::string& question) {
  fmt::print(stderr, "{} [y/N] ", question);
  std::string line;
  for (char letter = 0; read(STDIN_FILENO, &letter, 1) == 1 && letter != '\n';) line += letter;
  return line.starts_with('y') || line.starts_with('Y');
}

}  // namespace cudalab::cli
