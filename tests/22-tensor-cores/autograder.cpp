#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "grader/harness/challenge.hpp"

namespace cudalab {
namespace {

/// c is m x n, and k is the length of each sum.
struct Sizes {
  int m;
  int n;
  int k;

  constexpr std::uint64_t products() const { return std::uint64_t{1} * m * n * k; }
};

/// a is m x k and b is n x k. A half holds each of their values exactly.
struct Factors {
  Sizes sizes;
  std::vector<float> a;
  std::vector<float> b;
  bool exact = true;
};

float nearest_half(float value) { return __half2float(__float2half(value)); }

/// Small whole numbers other than 0: every order of summing gives exactly the same, and no product goes unseen.
Factors whole(Sizes sizes) {
  const auto draw = [&](int rows) {
    std::vector<float> values = random_whole_floats(rows * sizes.k, -3, 2);
    for (float& value : values) value += value >= 0 ? 1 : 0;
    return values;
  };
  return {sizes, draw(sizes.m), draw(sizes.n)};
}

Factors fractions(Sizes sizes) {
  Factors factors = {sizes, random_floats(sizes.m * sizes.k), random_floats(sizes.n * sizes.k), false};
  for (std::vector<float>* matrix : {&factors.a, &factors.b})
    std::ranges::transform(*matrix, matrix->begin(), nearest_half);
  return factors;
}

/// The sums of the products from `first` up to `end`.
std::vector<double> sums(const Factors& factors, int first, int end) {
  const auto [m, n, k] = factors.sizes;
  std::vector<double> c;
  for (int row = 0; row < m; ++row) {
    for (int column = 0; column < n; ++column) {
      const float *a = factors.a.data() + row * k, *b = factors.b.data() + column * k;
      double sum = 0;
      for (int i = first; i < end; ++i) sum += a[i] * b[i];
      c.push_back(sum);
    }
  }
  return c;
}

/// A graded function.
struct Product {
  const char* function;
  int k_multiple = 1;
  bool gives_halves = false;
  bool is_one_tile = false;  ///< It has no parameters m and n.
};

constexpr Product one_tile = {.function = "multiply_tile", .k_multiple = 16, .is_one_tile = true};
constexpr Product with_wmma = {"multiply_wmma"};
constexpr Product with_mma = {"multiply_mma", 8};
constexpr Product swizzled = {"multiply_swizzled", 8};
constexpr Product pipelined = {"multiply_pipelined", 8};
constexpr Product fast = {.function = "fast_half_matmul", .gives_halves = true};

/// What `product` would store if it added the products from `first` up to `end`.
std::vector<double> results(const Product& product, const Factors& factors, int first, int end) {
  std::vector<double> c = sums(factors, first, end);
  if (product.gives_halves && factors.exact) std::ranges::transform(c, c.begin(), nearest_half);
  return c;
}

/// A tensor core cuts where other units round, so each of the k terms may cost a whole epsilon of the largest sum.
Tolerance rounding_of(const Product& product, Factors factors) {
  if (factors.exact) return {};
  for (std::vector<float>* matrix : {&factors.a, &factors.b}) {
    for (float& value : *matrix) value = std::abs(value);
  }
  std::vector<double> each = sums(factors, 0, factors.sizes.k);
  for (double& bound : each) bound *= 2.0 * factors.sizes.k * FLT_EPSILON;
  return {.relative = product.gives_halves ? 0x1p-11 : 0, .each = each};
}

// Mistakes of layout. Each gives the row and column of the element that is used in place of (row, column).

using Place = std::array<int, 2>;
using Layout = Place (*)(int row, int column);

Place as_stored(int row, int column) { return {row, column}; }
Place fragment_transposed(int row, int column) { return {row / 16 * 16 + column % 16, column / 16 * 16 + row % 16}; }
Place quarters_exchanged(int row, int column) { return {(row & ~8) | (column & 8), (column & ~8) | (row & 8)}; }
Place still_swizzled(int row, int column) { return {row, column ^ (row % 8 * 8)}; }
Place one_chunk_apart(int row, int column) { return {row, column / 64 * 64 + column % 64 / 16 * 8 + column % 16}; }

template <int box_rows>
Place box_corner_exchanged(int row, int column) {
  return {column / 64 * 64 + row % box_rows, row / box_rows * box_rows + column % 64};
}

std::vector<float> rearranged(const std::vector<float>& matrix, int rows, int k, Layout layout) {
  std::vector<float> seen(matrix.size());
  for (int i = 0; i < rows * k; ++i) {
    const auto [row, column] = layout(i / k, i % k);
    if (row < rows && column < k) seen[i] = matrix[row * k + column];
  }
  return seen;
}

/// Whether c holds all the right values, in any order.
bool is_shuffled(const Numbers& c, std::vector<double> expected) {
  std::vector<double> got(c.size());
  for (std::size_t i = 0; i < got.size(); ++i) got[i] = c[i];
  if (std::ranges::any_of(got, [](double value) { return std::isnan(value); })) return false;
  std::ranges::sort(got);
  std::ranges::sort(expected);
  return got == expected;
}

void expect_product(const Product& product, const Numbers& c, const Factors& factors) {
  const int m = factors.sizes.m, n = factors.sizes.n, k = factors.sizes.k;
  const std::vector<double> expected = results(product, factors, 0, k);
  const Tolerance tolerance = rounding_of(product, factors);
  if (matches(c, expected, tolerance)) return;

  const auto suspect = [&](const char* kind, const std::vector<double>& values, const char* explanation) {
    if (m * n >= 8 && matches(c, values, tolerance)) expect_near(c, expected, tolerance, {{kind, values, explanation}});
  };
  const auto misread = [&](Layout of_a, Layout of_b) {
    const Factors seen = {factors.sizes, rearranged(factors.a, m, k, of_a), rearranged(factors.b, n, k, of_b),
                          factors.exact};
    return results(product, seen, 0, k);
  };
  suspect(
      "wrong-layout", misread(as_stored, fragment_transposed),
      "Each 16 x 16 part of b was used transposed. A row of b is a column of the second factor, so its WMMA fragment "
      "must be col_major.");
  suspect(
      "wrong-layout", misread(fragment_transposed, as_stored),
      "Each 16 x 16 part of a was used transposed. a is stored row by row, so its WMMA fragment must be row_major.");
  suspect("quarters-exchanged", misread(quarters_exchanged, as_stored),
          "In each 16 x 16 part of a, the top right and the bottom left 8 x 8 matrices were exchanged. mma needs the "
          "order top left, bottom left, top right, bottom right. Check the address that each lane gives to ldmatrix.");
  suspect("quarters-exchanged", misread(as_stored, quarters_exchanged),
          "In each 16 x 16 part of b, the top right and the bottom left 8 x 8 matrices were exchanged. The two b "
          "registers of one mma must hold the same 8 rows of b: first columns 0 to 7, and then columns 8 to 15.");
  suspect("quarters-exchanged", misread(quarters_exchanged, quarters_exchanged),
          "In each 16 x 16 part of both a and b, the top right and the bottom left 8 x 8 matrices were exchanged. For "
          "ldmatrix, lanes 0 to 15 must give the left chunks of the 16 rows, and lanes 16 to 31 the right chunks.");
  suspect("fragments-overlap", misread(one_chunk_apart, one_chunk_apart),
          "The fragments begin at chunks 0, 1, 2 and 3 of a tile, so they overlap. A fragment has 16 columns, which "
          "are two chunks. Begin at chunks 0, 2, 4 and 6.");
  if (product.is_one_tile) {
    Factors seen = factors;
    for (int i = 0; i < 16 * k; ++i) {
      seen.a[i] = factors.a[i / k * 16 + i % k];
      seen.b[i] = factors.b[i / k * 16 + i % k];
    }
    suspect("wrong-layout", results(product, seen, 0, k),
            "The fragments were loaded with the leading dimension 16. It must be the length of a whole row of a or b, "
            "which is k.");
  }
  suspect("swizzled-once", misread(still_swizzled, still_swizzled),
          "The chunks are swizzled when they are stored or when they are loaded, but not in both places. Use the same "
          "formula for the store to shared memory and for the address that you give to ldmatrix.");
  if (product.gives_halves) {
    for (const Layout of_b : {box_corner_exchanged<64>, box_corner_exchanged<128>, box_corner_exchanged<256>}) {
      suspect("box-corner-exchanged", misread(box_corner_exchanged<128>, of_b),
              "The row and the column of each box were exchanged. load_box takes the first row of a or b, and then "
              "the first column, which is 64 times the step.");
    }
    const std::vector<float> unswizzled = rearranged({expected.begin(), expected.end()}, m, n, still_swizzled);
    suspect("box-not-swizzled", {unswizzled.begin(), unswizzled.end()},
            "All the sums are right, but the chunks of each row are in the wrong order. store_box reads a swizzled "
            "box, so write each chunk at the position chunk ^ (row % 8).");
  }
  for (const int step : {16, 32, 64}) {
    if (k <= step) continue;
    suspect("last-step-dropped", results(product, factors, 0, (k - 1) / step * step),
            "The last products are missing from each sum. Check that the loop along k also makes its last step, which "
            "may be shorter than the others.");
    suspect("only-last-step", results(product, factors, (k - 1) / step * step, k),
            "Each element holds only the products of the last step. Set the sums to 0 once, before the first step.");
  }
  if (m * n >= 8 && is_shuffled(c, expected)) {
    expect_near(c, expected, tolerance,
                {{"sums-misplaced", c,
                  "All the sums are right, but they are stored in the wrong places. Check the layout that you use to "
                  "store the accumulators."}});
  }
  expect_near(c, expected, tolerance);
}

std::vector<half> halves(const std::vector<float>& values) { return {values.begin(), values.end()}; }

/// Calls the function. Its c is the second part of the result.
std::pair<Run, Pointer> multiply(const Product& product, const Factors& factors, const Setup& setup = {}) {
  const auto [m, n, k] = factors.sizes;
  const auto a = input(Memory::device, halves(factors.a), {m, k}), b = input(Memory::device, halves(factors.b), {n, k});
  const Pointer c = product.gives_halves ? output<half>(Memory::device, {m, n}).from(0)
                                         : output<float>(Memory::device, {m, n}).from(0);
  if (product.is_one_tile) return {call(setup, product.function, a, b, c, k), c};
  return {call(setup, product.function, a, b, c, m, n, k), c};
}

Run multiplies(const Product& product, const Factors& factors, const Setup& setup = {}) {
  const auto [run, c] = multiply(product, factors, setup);
  expect_product(product, Numbers(*c.buffer), factors);
  if (factors.sizes.products() > 0) expect_computed_on_device(run);
  return run;
}

/// Each sum climbs to about 25,000, where halves are 16 apart, and then falls back. In floats it stays exact.
void sums_are_floats(const Product& product, int side) {
  const Sizes sizes = {side, side, 512};
  multiplies(product, whole(sizes));
  Factors factors = {sizes, random_whole_floats(side * sizes.k, 5, 15), random_whole_floats(side * sizes.k, 5, 15)};
  for (int i = 0; i < side * sizes.k; ++i) factors.b[i] *= i % sizes.k < sizes.k / 2 ? 1 : -1;
  const Pointer result = multiply(product, factors).second;
  const Numbers c(*result.buffer);
  const std::vector<double> expected = results(product, factors, 0, sizes.k);
  expect(matches(c, expected) || !matches(c, expected, {.absolute = 256}), "sums-in-half",
         "large sums are close, but their last digits are wrong",
         "Small sums of the same length were right, so the sums are probably kept in halves. A half cannot hold every "
         "whole number above 2,048. Use float accumulators.");
  expect_equal(c, expected);
  multiplies(product, fractions({side, side, 64}));
}

void whole_tiles(const Product& product) {
  multiplies(product, whole({64, 64, 64}));
  multiplies(product, whole({128, 192, 128}));
}

/// k is rounded up to what the contract allows.
void any_sizes(const Product& product) {
  for (Sizes sizes :
       {Sizes{2, 4, 3}, {1, 1, 1}, {64, 64, 69}, {65, 63, 32}, {17, 65, 15}, {1, 131, 5}, {131, 1, 5}, {2, 3, 257}}) {
    sizes.k += (product.k_multiple - sizes.k % product.k_multiple) % product.k_multiple;
    multiplies(product, whole(sizes));
  }
  multiplies(product, fractions({71, 67, 136}));
}

void empty_matrices(const Product& product) {
  for (const Sizes sizes : {Sizes{2, 8, 0}, {0, 8, 8}, {3, 0, 8}}) multiplies(product, whole(sizes));
}

void large_tall_and_wide(const Product& product) {
  multiplies(product, whole({515, 701, 392}));
  multiplies(product, whole({65'000, 8, 8}));
  multiplies(product, whole({1, 65'000, 8}));
}

void expect_each_product_once(const Run& run, Sizes sizes) {
  expect_at_least(run, &Counts::tensor_multiply_adds, sizes.products(),
                  "The tensor cores must compute all m * n * k products. The compiler never uses them for a loop with "
                  "`sum += x * y`, so you must call their instructions yourself.");
  expect_at_most(run, &Counts::tensor_multiply_adds, sizes.products(),
                 "Some products are computed more than once. Each warp that reaches a tensor-core instruction computes "
                 "a whole fragment, so no two warps should have the same part of c.");
}

/// What all four tasks with tiles in shared memory require.
Run shares_the_work(const Product& product, Sizes sizes) {
  Run run = multiplies(product, whole(sizes));
  expect_each_product_once(run, sizes);
  expect_storing_threads(run, sizes.m * sizes.n / 128,
                         "Give each tile of c to its own block, and each part of the tile to its own warp.");
  expect_at_most(
      run, &Counts::global_load_bytes, 2 * sizes.products() / 32 * sizeof(half),
      "In each step, the block should copy its tiles of a and b to shared memory once, and all its warps "
      "should load their fragments from there. Each loaded half then serves 64 products. The budget allows 32.");
  return run;
}

void expect_no_bank_conflicts(const Run& run) {
  expect_at_most(run, &Counts::shared_excess_wavefronts, 0,
                 "These are bank conflicts. ldmatrix reads the same chunk of 8 consecutive rows together, so those 8 "
                 "chunks must be at 8 different places in their rows. Also, 8 consecutive threads should store the 8 "
                 "chunks of one row.");
}

ORDINARY(WmmaTile, OneStep) { multiplies(one_tile, whole({16, 16, 16})); }

ORDINARY(WmmaTile, SeveralSteps) {
  multiplies(one_tile, whole({16, 16, 32}));
  multiplies(one_tile, whole({16, 16, 112}));
}

ORDINARY(WmmaTile, SumsAreFloats) { sums_are_floats(one_tile, 16); }
EDGE(WmmaTile, NoSteps) { multiplies(one_tile, whole({16, 16, 0})); }

TECHNIQUE(WmmaTile, TheTensorCoresComputeEachProductOnce) {
  constexpr Sizes sizes = {16, 16, 64};
  expect_each_product_once(multiplies(one_tile, whole(sizes)), sizes);
}

ORDINARY(WmmaAnySize, WholeTiles) { whole_tiles(with_wmma); }
ORDINARY(WmmaAnySize, SumsAreFloats) { sums_are_floats(with_wmma, 64); }
EDGE(WmmaAnySize, AnySizes) { any_sizes(with_wmma); }
EDGE(WmmaAnySize, EmptyMatrices) { empty_matrices(with_wmma); }
TECHNIQUE(WmmaAnySize, WarpsShareTiles) { shares_the_work(with_wmma, {128, 128, 64}); }
LARGE(WmmaAnySize, LargeTallAndWide) { large_tall_and_wide(with_wmma); }

ORDINARY(MmaLdmatrix, WholeTiles) { whole_tiles(with_mma); }
ORDINARY(MmaLdmatrix, SumsAreFloats) { sums_are_floats(with_mma, 64); }
EDGE(MmaLdmatrix, AnySizes) { any_sizes(with_mma); }
EDGE(MmaLdmatrix, EmptyMatrices) { empty_matrices(with_mma); }

TECHNIQUE(MmaLdmatrix, FewAndWideLoads) {
  constexpr Sizes sizes = {128, 128, 64};
  const Run run = shares_the_work(with_mma, sizes);
  expect_at_most(run, &Counts::global_load_requests, 2 * sizes.products() / 32 * sizeof(half) / (32 * 16),
                 "Copy the tiles in chunks of 8 halves, so that each thread moves 16 bytes with one load.");
  expect_at_most(run, &Counts::shared_load_requests, sizes.products() / (16 * 8 * 16) * 3 / 4,
                 "One ldmatrix loads 16 x 16 halves. Load two such fragments of a and two of b, and use them for 8 mma "
                 "instructions. Store the sums directly from their registers, not through shared memory.");
}

LARGE(MmaLdmatrix, LargeTallAndWide) { large_tall_and_wide(with_mma); }

ORDINARY(SwizzledTile, WholeTiles) { whole_tiles(swizzled); }
ORDINARY(SwizzledTile, SumsAreFloats) { sums_are_floats(swizzled, 64); }
EDGE(SwizzledTile, AnySizes) { any_sizes(swizzled); }
EDGE(SwizzledTile, EmptyMatrices) { empty_matrices(swizzled); }

TECHNIQUE(SwizzledTile, NoConflictsAndNoPadding) {
  constexpr Sizes sizes = {128, 128, 256};
  const Run run = shares_the_work(swizzled, sizes);
  expect_no_bank_conflicts(run);
  std::uint64_t warps = 0;
  for (const Operation& launch : run.report().launches()) {
    const std::uint64_t bytes = launch.static_shared_bytes + launch.dynamic_shared_bytes;
    expect(bytes <= 16'384, "too-much-shared-memory",
           fmt::format("a block has {} bytes of shared memory, and the limit is 16384", bytes),
           "Two tiles of 64 x 64 halves fill the limit exactly, so there is no room for padding. Change the order of "
           "the chunks in each row.");
    warps += launch.blocks() * ((launch.block[0] * launch.block[1] * launch.block[2] + 31) / 32);
  }
  expect_at_most(run, &Counts::barriers, warps * (2 * sizes.k / 64 + 2),
                 "Keep the steps of 64 along k, with two barriers in each. Shorter steps need more barriers.");
}

LARGE(SwizzledTile, LargeTallAndWide) { large_tall_and_wide(swizzled); }

ORDINARY(AsyncPipeline, WholeTiles) {
  whole_tiles(pipelined);
  for (const int steps : {3, 4, 5}) multiplies(pipelined, whole({64, 64, 64 * steps}));
}

ORDINARY(AsyncPipeline, SumsAreFloats) { sums_are_floats(pipelined, 64); }
EDGE(AsyncPipeline, AnySizes) { any_sizes(pipelined); }
EDGE(AsyncPipeline, EmptyMatrices) { empty_matrices(pipelined); }

TECHNIQUE(AsyncPipeline, AsynchronousCopiesWithNoConflicts) {
  constexpr Sizes sizes = {128, 128, 256};
  const Run run = shares_the_work(pipelined, sizes);
  expect_at_least(run, &Counts::async_copy_bytes, sizeof(half) * (sizes.m + sizes.n) * sizes.k,
                  "Copy the chunks of both a and b to shared memory with copy_async, not with a load and a store.");
  expect_no_bank_conflicts(run);
}

// One block is alone on its SM, so no other block can hide its waits.
TECHNIQUE(AsyncPipeline, CopiesOverlapWithProducts) {
  const Run run = multiplies(pipelined, whole({64, 64, 1024}));
  Profile profile = std::ranges::max(run.report().kernels, {}, &Kernel::predicted_us).profile.value_or(Profile{});
  const double waiting = profile.stalls["long_scoreboard"];
  expect(waiting <= 0.1, "no-overlap",
         fmt::format("the warps are predicted to wait for global memory {:.0f}% of the time, and the limit is 10%",
                     100 * waiting),
         "The block probably waits for copies that it has only just started. Start the copies for a later step before "
         "you multiply the tiles of this step, and do not wait for them until that step needs them.");
}

LARGE(AsyncPipeline, LargeTallAndWide) { large_tall_and_wide(pipelined); }

// The challenge leaves the tiles to the student, so its sizes go past any likely tile and any likely pipeline.

ORDINARY(FastHalfMatmul, WholeTilesOnTheTensorCores) {
  constexpr Sizes sizes = {256, 256, 256};
  const Run run = multiplies(fast, whole(sizes));
  expect_no_library(run);
  expect_at_least(
      run, &Counts::tensor_multiply_adds, sizes.products(),
      "The tensor cores must compute all m * n * k products, so you must call their instructions. If you "
      "have such a kernel, check that it is the one that you launch. hopper::is_compiled is true only for a "
      "kernel that uses a static __shared__ variable.");
}

ORDINARY(FastHalfMatmul, SumsAreFloatsAndAreRoundedOnce) { sums_are_floats(fast, 64); }

EDGE(FastHalfMatmul, AnySizes) { any_sizes(fast); }
EDGE(FastHalfMatmul, EmptyMatrices) { empty_matrices(fast); }

EDGE(FastHalfMatmul, RowsOfWholeChunksOrNot) {
  for (const Sizes sizes : {Sizes{1, 8, 8}, {5, 8, 12}, {5, 12, 8}, {129, 72, 72}, {3, 8, 648}})
    multiplies(fast, whole(sizes));
}

/// With two SMs, small matrices already get the widest tiles, and a persistent block has several of them.
EDGE(FastHalfMatmul, MoreTilesThanSms) {
  const Setup small_card = {.about = "a card with two SMs", .devices = {{{.profile = "h100", .slice = 2}}}};
  for (const Sizes sizes : {Sizes{8, 136, 72}, {264, 264, 8}, {136, 264, 264}})
    multiplies(fast, whole(sizes), small_card);
}

EDGE(FastHalfMatmul, MatricesThatStartAtAnyHalf) {
  constexpr Sizes sizes = {8, 8, 8};
  const Factors factors = whole(sizes);
  const auto after = [](int skipped, std::vector<float> values) {
    values.insert(values.begin(), skipped, 0);
    return values;
  };
  const std::vector<double> product = sums(factors, 0, sizes.k);
  for (const auto [skip_a, skip_b, skip_c] : {std::array{1, 0, 0}, {0, 4, 0}, {0, 0, 3}, {8, 8, 8}}) {
    const auto a = input(Memory::device, halves(after(skip_a, factors.a)));
    const auto b = input(Memory::device, halves(after(skip_b, factors.b)));
    const auto c = in_out(Memory::device, halves(after(skip_c, std::vector(product.size(), 0.5f))));
    call(fast.function, a.from(skip_a), b.from(skip_b), c.from(skip_c), sizes.m, sizes.n, sizes.k);
    expect_equal(c, after(skip_c, {product.begin(), product.end()}));
  }
}

LARGE(FastHalfMatmul, LargeTallAndWide) {
  large_tall_and_wide(fast);
  multiplies(fast, whole({515, 701, 389}));
  multiplies(fast, whole({2312, 2056, 72}));
  multiplies(fast, whole({1160, 1288, 136}));
}

}  // namespace
}  // namespace cudalab
