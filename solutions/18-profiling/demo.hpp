// What the `main` functions of lab 18 share. Nothing here is graded.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <labkit/check.hpp>
#include <labkit/device_array.hpp>
#include <labkit/timer.hpp>
#include <vector>

namespace demo {

/// The program's first argument, which must be from 1 to `most`. Without an argument it is `usual`.
inline int size_argument(int argc, char** argv, int usual, int most) {
  if (argc < 2) return usual;
  char* end = nullptr;
  const long size = std::strtol(argv[1], &end, 10);
  if (*end == '\0' && size >= 1 && size <= most) return static_cast<int>(size);
  std::fprintf(stderr, "The size must be a whole number from 1 to %d.\n", most);
  std::exit(EXIT_FAILURE);
}

/// Calls `work` once as a warm-up. Then calls it again, and prints the time of that call.
template <class Work>
void print_time(const char* name, Work work) {
  labkit::Timer timer;
  work();
  timer.start();
  work();
  std::printf("%s: %.1f microseconds\n", name, 1000 * timer.stop());
}

}  // namespace demo
