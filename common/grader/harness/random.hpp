#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// \file
/// Inputs. They depend only on the seed and the test's name, and are the same on every machine. Ranges include both
/// ends. Never let them decide a size or a kind of case.

namespace cudalab::inline harness {

std::uint64_t random_bits();
int random_int(int low, int high);
double random_real(double low, double high);

std::vector<int> random_ints(std::size_t count, int low = -999, int high = 999);
std::vector<std::uint32_t> random_keys(std::size_t count, std::uint32_t low = 0, std::uint32_t high = UINT32_MAX);
std::vector<std::uint8_t> random_bytes(std::size_t count);
std::vector<float> random_floats(std::size_t count, float low = -1, float high = 1);
std::vector<double> random_doubles(std::size_t count, double low = -1, double high = 1);

/// Whole numbers as floats: easy to read in a message, and their sums and products are exact below 2^24.
std::vector<float> random_whole_floats(std::size_t count, int low = 1, int high = 999);

/// 0 to count - 1, shuffled.
std::vector<int> random_permutation(std::size_t count);

}  // namespace cudalab::inline harness
