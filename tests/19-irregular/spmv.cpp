// The three products of a sparse matrix and a vector.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/harness/challenge.hpp"
#include "structure.hpp"

namespace cudalab::sparse_tests {
namespace {

enum class Product { thread, warp, fast };

/// Sums of the nonzeros that `takes(place in the row)` picks.
template <class Takes>
std::vector<float> row_sums(const Structure& matrix, const std::vector<float>& products, Takes takes) {
  std::vector<float> sums(matrix.n());
  for (int row = 0; row < matrix.n(); ++row) {
    for (int place = 0; place < matrix.length(row); ++place)
      sums[row] += takes(place) ? products[matrix.row_starts[row] + place] : 0;
  }
  return sums;
}

/// Each row's sum without the nonzeros that `is_lost(k, end of the row)` picks.
template <class IsLost>
std::vector<float> sums_without(const Structure& matrix, std::vector<float> products, IsLost is_lost) {
  for (int row = 0; row < matrix.n(); ++row) {
    const int end = matrix.row_starts[row + 1];
    for (int k = matrix.row_starts[row]; k < end; ++k) products[k] = is_lost(k, end) ? 0 : products[k];
  }
  return row_sums(matrix, products, [](int) { return true; });
}

/// Names the mistakes of an answer that divides the nonzeros among the warps.
void explain_lost_sums(const Structure& matrix, const std::vector<float>& products, const Array<float>& y,
                       const std::vector<float>& expected) {
  const auto suspect = [&](const char* kind, const std::string& explanation, auto is_lost) {
    const std::vector<float> sums = sums_without(matrix, products, is_lost);
    if (matches(y, sums)) expect_equal(y, expected, {{kind, sums, explanation}});
  };
  const std::string lane_31 =
      "The sum of lane 31 is missing. Lane 31 has no next lane, so __shfl_down_sync returns its own row. It must "
      "always add its sum to y.";
  suspect("lane-31-left-out", lane_31, [](int k, int end) { return (k / 32 + 1) * 32 <= end; });
  // The same mistake, in an answer whose lanes past the last nonzero keep the last row.
  suspect("lane-31-left-out", lane_31,
          [&](int k, int end) { return (k / 32 + 1) * 32 <= end || end == matrix.nonzeros(); });
  for (int size = 32; size <= 4096; size *= 2) {
    suspect("carry-lost",
            fmt::format("A row that continues past a multiple of {} nonzeros has lost its products before that place. "
                        "The sum at the end of a step or a share must be added to its row too.",
                        size),
            [&](int k, int end) { return (k / size + 1) * size < end; });
  }
}

/// Fails with the likely cause, if the wrong rows have something in common.
void explain_wrong_rows(const Structure& matrix, const Array<float>& y, const std::vector<float>& expected) {
  std::vector<int> wrong;
  int longest_right = 0;
  for (int row = 0; row < matrix.n(); ++row) {
    if (y[row] != expected[row]) {
      wrong.push_back(row);
    } else {
      longest_right = std::max(longest_right, matrix.length(row));
    }
  }
  if (wrong.empty() || longest_right == 0) return;
  const int row = wrong.front();
  expect(std::ranges::any_of(wrong, [&](int one) { return matrix.length(one) > 0; }), "empty-row",
         fmt::format("row {} is empty, so y[{}] should be 0", row, row),
         "All the other rows are right. In an empty row, row_starts[row] equals row_starts[row + 1]. y starts "
         "uninitialized, so your code must store a 0 for such a row too.");
  expect(longest_right < 8 || std::ranges::any_of(
                                  wrong, [&](int one) { return matrix.length(one) <= longest_right; }),
         "long-row",
         fmt::format("y[{}] is {}, but should be {}. That row has {} nonzeros", row, y[row], expected[row],
                     matrix.length(row)),
         fmt::format("All the rows with up to {} nonzeros are right, and all the longer ones are wrong. A row may have "
                     "any length. Check that each of its nonzeros is multiplied, and that all its partial sums are "
                     "added.",
                     longest_right));
}

/// The simulator's own advice on such a race is an atomic operation, which spmv-warp forbids.
void expect_one_store_for_each_row(const Run& run) {
  for (Finding finding : run.report().findings) {
    if (finding.kind != "race" || finding.message.find("`device_y`") == std::string::npos) continue;
    finding.kind = "several-lanes-store";
    finding.explanation =
        "Only one thread may store each element of y. Give each row to one warp, add the sums of its lanes with "
        "__shfl_down_sync, and let only lane 0 store the result.";
    finding.count = 1;
    finding.confirmed = true;  // the optimiser adds no stores
    fail(finding);
  }
}

void expect_enough_warps(const Array<float>& y) {
  const int n = static_cast<int>(y.size());
  int stored = n;
  while (stored > 0 && std::isnan(y[stored - 1])) --stored;
  expect(
      stored == 0 || stored > n / 32, "too-few-warps",
      fmt::format("only the first {} of the {} elements of y have a value", stored, n),
      "Each row needs 32 threads, so a block of 256 threads computes only 8 rows. Launch enough blocks for n warps.");
}

Run multiplies(Product product, const Structure& matrix, Contents contents = Contents::unwritten, Setup setup = {}) {
  const int n = matrix.n(), nonzeros = matrix.nonzeros();
  // Quarters and small whole numbers: every sum is exact in any order, and an int in place of a float is not.
  std::vector<float> numbers = random_whole_floats(nonzeros, 1, 4), factors = random_whole_floats(n, 1, 5);
  for (float& number : numbers) number -= 0.75f;
  for (int row = 2; row < n; row += 3) {  // one sign in each row, so that missing products cannot cancel
    for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) numbers[k] = -numbers[k];
  }
  const auto row_starts = input(device, matrix.row_starts), columns = input(device, matrix.columns);
  const auto values = input(device, numbers), x = input(device, factors), y = output<float>(device, n);
  setup.about = matrix.about;
  Run run = product == Product::fast ? call(setup, "fast_spmv", row_starts, columns, values, x, y, n, nonzeros,
                                            workspace_for("fast_spmv_workspace", nonzeros, contents))
                                     : call(setup, "spmv", row_starts, columns, values, x, y, n);
  if (!setup.provokes.empty()) expect_one_store_for_each_row(run);

  std::vector<float> products(nonzeros);
  for (int k = 0; k < nonzeros; ++k) products[k] = numbers[k] * factors[matrix.columns[k]];
  const std::vector<float> expected = row_sums(matrix, products, [](int) { return true; });
  if (!matches(y, expected)) {
    if (product == Product::warp) expect_enough_warps(y);
    explain_wrong_rows(matrix, y, expected);
    if (product == Product::fast) explain_lost_sums(matrix, products, y, expected);
    std::vector<float> by_row = row_sums(matrix, numbers, [](int) { return true; });
    for (int row = 0; row < n; ++row) by_row[row] *= factors[row];
    const std::vector<float> one_lane = row_sums(matrix, products, [](int place) { return place % 32 == 0; });
    std::vector<Suspect> suspects = {
        {"wrong-element-of-x", by_row, "Each value was multiplied by x[row]. Nonzero k belongs to x[columns[k]]."}};
    if (product == Product::warp) {
      suspects.push_back({"lanes-not-added", one_lane,
                          "Each result is the sum of lane 0 alone. Add the sums of all 32 lanes with __shfl_down_sync "
                          "before lane 0 stores the result."});
    }
    expect_equal(y, expected, suspects);
  }
  if (product == Product::fast) expect_no_library(run);
  // With one row, this check would take the call for a reduction, which must read all of row_starts and x.
  if (n > 2 && nonzeros > 0) expect_computed_on_device(run, {.bytes_read = 2 * word * nonzeros, .bytes_written = word});
  return run;
}

void multiplies_ordinary_rows(Product product) {
  multiplies(product, scattered("rows of 1 to 4 nonzeros", {2, 3, 1, 4, 2, 1, 3, 2}));
  multiplies(product, scattered("rows of 1 to 70 nonzeros", cycling(512, {5, 1, 32, 12, 70, 3, 33})));
}

void multiplies_empty_rows(Product product) {
  multiplies(product, scattered("some rows are empty", {0, 2, 0, 0, 3, 1, 0}));
  multiplies(product, scattered("most rows are empty", with_row(with_row(Lengths(301), 100, 7), 170, 128)));
  multiplies(product, scattered("all rows are empty", Lengths(5)));
}

void multiplies_any_number_of_rows(Product product) {
  multiplies(product, scattered("one row", {1}));
  for (const int n : {33, 257}) multiplies(product, scattered("short rows", cycling(n, {3, 1, 2})));
  multiplies(product, scattered("no rows", {}));
}

void multiplies_a_long_row(Product product) {
  multiplies(product, scattered("row 40 is full", with_row(cycling(2501, {1, 9, 2}), 40, 2501)));
}

void multiplies_the_most_rows(Product product) {
  multiplies(product, scattered("one very long row", with_row(cycling(10'000'000, {2, 0, 1, 3}), 77, 200'003)));
}

ORDINARY(SpmvThread, RowsOfSeveralLengths) { multiplies_ordinary_rows(Product::thread); }
EDGE(SpmvThread, EmptyRows) { multiplies_empty_rows(Product::thread); }
EDGE(SpmvThread, AnyNumberOfRows) { multiplies_any_number_of_rows(Product::thread); }
EDGE(SpmvThread, AVeryLongRow) { multiplies_a_long_row(Product::thread); }

TECHNIQUE(SpmvThread, AThreadAndAStoreForEachRow) {
  constexpr int n = 2048;
  const Run run = multiplies(Product::thread, scattered("rows of 8 nonzeros", Lengths(n, 8)));
  expect_storing_threads(run, n, "Launch one thread for each row.");
  expect_at_most(run, &Counts::global_store_bytes, word * n,
                 "Keep the sum in a variable, and store it to y once, after the loop.");
}

LARGE(SpmvThread, TenMillionRows) { multiplies_the_most_rows(Product::thread); }

ORDINARY(SpmvWarp, OneLaneStoresEachResult) {
  Setup setup;
  if (on_simulator()) setup.provokes = {"race"};  // the later tests do not excuse races
  multiplies(Product::warp, scattered("rows of 1 to 4 nonzeros", {3, 2, 4, 1, 2, 3, 1, 2}), Contents::unwritten, setup);
}

ORDINARY(SpmvWarp, RowsOfSeveralLengths) { multiplies_ordinary_rows(Product::warp); }
EDGE(SpmvWarp, EmptyRows) { multiplies_empty_rows(Product::warp); }
EDGE(SpmvWarp, AnyNumberOfRows) { multiplies_any_number_of_rows(Product::warp); }
EDGE(SpmvWarp, AVeryLongRow) { multiplies_a_long_row(Product::warp); }

TECHNIQUE(SpmvWarp, TheLanesShareEachRow) {
  constexpr int n = 256, nonzeros = n * n;
  Structure full{"every row has the columns 0 to 255"};
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) full.columns.push_back(column);
    full.end_row();
  }
  const Run run = multiplies(Product::warp, full);
  // Three arrays need 3/8 of a sector for each nonzero. With four nonzeros for each lane, the loads of x need 4/8
  // alone.
  expect_at_most(run, &Counts::global_load_sectors, nonzeros,
                 "The 32 lanes of a warp must load neighbouring nonzeros of one row. Lane l takes the nonzeros l, "
                 "l + 32, l + 64 and so on.");
  expect_at_most(run, &Counts::global_load_requests, nonzeros / 4,
                 "Each nonzero must be loaded by only one lane, and all 32 lanes must work at the same time.");
  expect_storing_threads(run, n, "Launch one warp for each row.");
  const char* why = "Add the sums of the 32 lanes with __shfl_down_sync, and let lane 0 store the result.";
  expect_at_most(run, &Counts::global_atomics, 0, why);
  expect_at_most(run, &Counts::shared_atomics, 0, why);
  expect_at_least(run, &Counts::shuffles, n, why);
}

LARGE(SpmvWarp, TenMillionRows) { multiplies_the_most_rows(Product::warp); }

ORDINARY(FastSpmv, RowsOfSeveralLengths) { multiplies_ordinary_rows(Product::fast); }
EDGE(FastSpmv, EmptyRows) { multiplies_empty_rows(Product::fast); }
EDGE(FastSpmv, AnyNumberOfRows) { multiplies_any_number_of_rows(Product::fast); }

EDGE(FastSpmv, ARowThatManyWarpsShareAndAWorkspaceFullOfLeftovers) {
  const Structure matrix = scattered("row 40 is full", with_row(cycling(9001, {1, 0, 3, 2}), 40, 9001));
  multiplies(Product::fast, matrix, Contents::leftovers, {.schedule = 1});
}

EDGE(FastSpmv, RowsThatEndWhereAShareEnds) {
  multiplies(Product::fast, scattered("two empty rows after each row of 64", cycling(780, {64, 0, 0})));
  multiplies(Product::fast, scattered("rows of one nonzero", Lengths(4097, 1)));
}

EDGE(FastSpmv, ManyShortRowsOrLongOnes) {
  multiplies(Product::fast, scattered("rows of up to 300 nonzeros", cycling(300, {300, 0, 129, 127, 1})));
  multiplies(Product::fast, scattered("rows of up to 2 nonzeros", cycling(1025, {2, 1, 0})));
}

// A kernel with one block for each SM then needs several steps in each warp.
EDGE(FastSpmv, MoreNonzerosThanTheCardTakesAtOnce) {
  multiplies(Product::fast, scattered("rows of up to 150 nonzeros", cycling(2048, {150, 0, 61})));
}

EDGE(FastSpmv, TheWorkspaceForTheMostNonzeros) { expect_workspace_within_limit("fast_spmv_workspace"); }

LARGE(FastSpmv, TenMillionRows) { multiplies_the_most_rows(Product::fast); }

}  // namespace
}  // namespace cudalab::sparse_tests
