#include <speed/kit/challenge.cuh>

#include "matrices.cuh"

/// The values and x are new for each call. The positions of the nonzeros stay, as the peer's preprocessing requires.
struct SparseProduct : timing::Problem {
  int nonzeros;
  int n = std::max(nonzeros / timing::mean_row_length, 1);
  timing::DeviceMemory structure = timing::allocate(sizeof(int) * nonzeros * 2);
  timing::DeviceMemory starts = timing::allocate(sizeof(int) * (n + 1));
  int* row_starts = static_cast<int*>(starts.get());
  int* columns = static_cast<int*>(structure.get());
  int* rows = columns + nonzeros;  // of each nonzero, for the check
  const float* values = input<float>(nonzeros, timing::Values::whole_numbers);
  const float* x = input<float>(n, timing::Values::whole_numbers);
  float* y = output<float>(n);
  int* expected = output<int>(n);
  std::uint64_t first_checksum = 0;

  SparseProduct(int size, const std::string& kind) : nonzeros(size) { build(pattern_of(kind)); }

  static timing::Pattern pattern_of(const std::string& kind) {
    if (kind == "banded") return timing::Pattern::banded;
    if (kind == "random") return timing::Pattern::random;
    if (kind == "power-law" || kind.empty()) return timing::Pattern::power_law;
    throw std::runtime_error("there is no matrix called " + kind);
  }

  static timing::Cost cost(double nonzeros, const std::string& /*kind*/) {
    const double bytes = 8 * nonzeros + 12 * nonzeros / timing::mean_row_length;
    return {/*memory=*/30 * nonzeros, bytes, /*flops=*/2 * nonzeros, /*work=*/bytes};
  }

  void build(timing::Pattern pattern) {
    const timing::Matrix matrix(pattern, n, nonzeros);
    const auto upload = [](int* to, const std::vector<int>& from) {
      timing::require(cudaMemcpy(to, from.data(), sizeof(int) * from.size(), cudaMemcpyHostToDevice));
    };
    upload(row_starts, matrix.row_starts);
    upload(columns, matrix.columns);
    upload(rows, matrix.rows);
    first_checksum = checksum();
  }

  std::uint64_t checksum() const {
    const auto of = [](const int* words, size_t count) {
      return timing::total(count, [words] __device__(size_t i) { return timing::random_bits(words[i], i); });
    };
    return of(row_starts, n + 1) + of(columns, nonzeros);
  }

  timing::Call call_of(const timing::Library& library) override {
    reserve_workspace(library.function<size_t(int)>("fast_spmv_workspace")(nonzeros));
    auto* multiply =
        library.function<void(const int*, const int*, const float*, const float*, float*, int, int, void*)>(
            "fast_spmv");
    return [=] { multiply(row_starts, columns, values, x, y, n, nonzeros, workspace()); };
  }

  // The products are whole numbers of either sign, so even the longest row's sums stay far below 2^24, and are exact.
  std::string check(timing::Side /*side*/) override {
    if (checksum() != first_checksum) return "it changed its input";
    timing::require(cudaMemset(expected, 0, sizeof(int) * n));
    const auto add = [expected = expected, rows = rows, columns = columns, values = values, x = x] __device__(
                         size_t k) { atomicAdd(&expected[rows[k]], static_cast<int>(values[k] * x[columns[k]])); };
    timing::each_index(nonzeros, add);
    const auto wrong = [y = y, expected = expected] __device__(size_t row) {
      return y[row] != static_cast<float>(expected[row]);
    };
    return timing::complaint(timing::total(n, wrong), n, "rows are wrong");
  }
};

int main(int argc, char** argv) { return timing::run_challenge<SparseProduct>(argc, argv); }
