#include "grader/harness/random.hpp"

#include <numeric>

#include "grader/harness/session.hpp"

// The standard distributions differ between libraries, and a seed must mean the same inputs everywhere.

namespace cudalab::inline harness {
namespace {

std::int64_t random_between(std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(random_bits() % static_cast<std::uint64_t>(high - low + 1));
}

template <class T>
std::vector<T> whole_numbers(std::size_t count, std::int64_t low, std::int64_t high) {
  if (count > 0 && high < low) autograder_fault("a range of random numbers is empty");
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random_between(low, high));
  return values;
}

template <class T>
std::vector<T> real_numbers(std::size_t count, double low, double high) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random_real(low, high));
  return values;
}

}  // namespace

std::uint64_t random_bits() {  // SplitMix64
  std::uint64_t bits = session().random_state += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

int random_int(int low, int high) { return whole_numbers<int>(1, low, high).front(); }

double random_real(double low, double high) {
  return low + (high - low) * static_cast<double>(random_bits() >> 11) * 0x1p-53;
}

std::vector<int> random_ints(std::size_t count, int low, int high) { return whole_numbers<int>(count, low, high); }

std::vector<std::uint32_t> random_keys(std::size_t count, std::uint32_t low, std::uint32_t high) {
  return whole_numbers<std::uint32_t>(count, low, high);
}

std::vector<std::uint8_t> random_bytes(std::size_t count) { return whole_numbers<std::uint8_t>(count, 0, 255); }

std::vector<float> random_floats(std::size_t count, float low, float high) {
  return real_numbers<float>(count, low, high);
}

std::vector<double> random_doubles(std::size_t count, double low, double high) {
  return real_numbers<double>(count, low, high);
}

std::vector<float> random_whole_floats(std::size_t count, int low, int high) {
  return whole_numbers<float>(count, low, high);
}

std::vector<int> random_permutation(std::size_t count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t left = count; left > 1; --left) std::swap(order[left - 1], order[random_bits() % left]);
  return order;
}

}  // namespace cudalab::inline harness
