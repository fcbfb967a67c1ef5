// Helpers for the main functions of the attention tasks. They create the inputs and show the result.
// The grader does not run them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <labkit/check.hpp>
#include <labkit/device_array.hpp>
#include <random>
#include <vector>

namespace demo {

/// An array in device memory that frees itself. T is float or half. On the host, the values are floats.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<float>& values) : array_(std::vector<T>(values.begin(), values.end())) {}
  explicit DeviceArray(size_t size) : DeviceArray(std::vector<float>(size)) {}

  T* data() const { return array_.data(); }

  std::vector<float> to_host() const {
    const std::vector<T> values = array_.to_host();
    return {values.begin(), values.end()};
  }

 private:
  labkit::DeviceArray<T> array_;
};

/// q, k and v each have `heads` matrices of n x d.
struct Problem {
  int heads, n, d;
  std::vector<float> q, k, v;

  size_t index(int head, int token) const { return (static_cast<size_t>(head) * n + token) * d; }
};

[[noreturn]] inline void refuse_arguments() {
  std::fprintf(stderr, "Give no arguments, or the numbers of heads and of tokens, each from 1 to 4096.\n");
  std::exit(EXIT_FAILURE);
}

inline int size_from(const char* text) {
  char* rest = nullptr;
  const long size = std::strtol(text, &rest, 10);
  if (*rest != '\0' || size < 1 || size > 4096) refuse_arguments();
  return static_cast<int>(size);
}

/// Returns random inputs with d = 64. If the program has two arguments, they replace `heads` and `n`.
inline Problem problem(int argc, char** argv, int heads, int n) {
  if (argc != 1 && argc != 3) refuse_arguments();
  Problem p = {argc == 3 ? size_from(argv[1]) : heads, argc == 3 ? size_from(argv[2]) : n, 64, {}, {}, {}};
  std::minstd_rand random(p.n);  // the same sizes always give the same values
  for (std::vector<float>* values : {&p.q, &p.k, &p.v}) {
    values->resize(p.index(p.heads, 0));
    // Multiples of 1/64 between -2 and 2 are exact in half precision too.
    for (float& value : *values) value = static_cast<float>(random() % 257) / 64 - 2;
  }
  return p;
}

/// Returns true if `got` holds the d outputs of this query. The CPU computes them in double.
inline bool is_right(const Problem& p, int head, int query, const float* got) {
  std::vector<double> weights(query + 1);
  for (int key = 0; key <= query; ++key) {
    for (int i = 0; i < p.d; ++i) weights[key] += p.q[p.index(head, query) + i] * p.k[p.index(head, key) + i];
  }
  const double top = *std::max_element(weights.begin(), weights.end());
  double total = 0;
  for (double& weight : weights) total += weight = std::exp((weight - top) / std::sqrt(p.d));
  for (int i = 0; i < p.d; ++i) {
    double sum = 0;
    for (int key = 0; key <= query; ++key) sum += weights[key] * p.v[p.index(head, key) + i];
    if (!(std::abs(got[i] - sum / total) < 0.005)) return false;
  }
  return true;
}

/// Compares `out` with the CPU's result, and names the first wrong row.
inline void show(const Problem& p, const std::vector<float>& out) {
  std::printf("heads = %d, n = %d, d = %d: ", p.heads, p.n, p.d);
  for (int head = 0; head < p.heads; ++head) {
    for (int query = 0; query < p.n; ++query) {
      if (is_right(p, head, query, &out[p.index(head, query)])) continue;
      std::printf("WRONG, first at query %d of head %d\n", query, head);
      return;
    }
  }
  std::printf("right\n");
}

/// Prints nothing if the matrix is too large to read.
inline void print_matrix(const char* name, const std::vector<float>& values, int columns) {
  if (values.size() > 36) return;
  for (size_t first = 0; first < values.size(); first += columns) {
    std::printf("%-8s", first == 0 ? name : "");
    for (int column = 0; column < columns; ++column) std::printf("%7.2f", values[first + column]);
    std::printf("\n");
  }
}

/// Calls `attention` with the sizes given on the command line, and shows the result.
template <class T>
void show_attention(void (*attention)(const T*, const T*, const T*, T*, int, int), int argc, char** argv) {
  const Problem p = problem(argc, argv, 2, 256);
  const DeviceArray<T> q(p.q), k(p.k), v(p.v), out(p.q.size());
  attention(q.data(), k.data(), v.data(), out.data(), p.heads, p.n);
  show(p, out.to_host());
}

}  // namespace demo
