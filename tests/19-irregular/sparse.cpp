// The tasks whose input is in CSR format: the three products, and the search of a graph.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "grader/harness/challenge.hpp"

namespace cudalab {
namespace {

constexpr Memory device = Memory::device;
constexpr std::uint64_t word = 4;

using Lengths = std::vector<int>;

/// The positions of a square matrix's nonzeros, which are also the edges of a graph.
struct Structure {
  std::string about;
  std::vector<int> row_starts{0};
  std::vector<int> columns{};

  int n() const { return static_cast<int>(row_starts.size()) - 1; }
  int nonzeros() const { return row_starts.back(); }
  int length(int row) const { return row_starts[row + 1] - row_starts[row]; }
  void end_row() { row_starts.push_back(static_cast<int>(columns.size())); }
};

/// A row's columns are different from each other, and in no order. No row may be longer than the number of rows.
Structure scattered(std::string about, const Lengths& lengths) {
  Structure matrix{std::move(about)};
  const int n = static_cast<int>(lengths.size());
  const std::vector<int> shuffled = random_permutation(n);
  for (const int length : lengths) {
    const int first = random_int(0, n - 1);
    for (int place = 0; place < length; ++place) matrix.columns.push_back(shuffled[(first + place) % n]);
    matrix.end_row();
  }
  return matrix;
}

/// n rows, whose lengths go round the cycle.
Lengths cycling(int n, const Lengths& cycle) {
  Lengths lengths(n);
  for (int row = 0; row < n; ++row) lengths[row] = cycle[row % cycle.size()];
  return lengths;
}

Lengths with_row(Lengths lengths, int row, int length) {
  lengths[row] = length;
  return lengths;
}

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

Structure graph_of(std::string about, const std::vector<std::vector<int>>& neighbours) {
  Structure graph{std::move(about)};
  for (const std::vector<int>& list : neighbours) {
    graph.columns.insert(graph.columns.end(), list.begin(), list.end());
    graph.end_row();
  }
  return graph;
}

/// Vertex v has an edge to each vertex of `edges(v)` that exists.
template <class Edges>
Structure graph_by_rule(std::string about, int n, Edges edges) {
  Structure graph{std::move(about)};
  for (int vertex = 0; vertex < n; ++vertex) {
    for (const int other : edges(vertex)) {
      if (other >= 0 && other < n) graph.columns.push_back(other);
    }
    graph.end_row();
  }
  return graph;
}

/// All its vertices can be reached from vertex 0, in a few levels that are wide.
Structure tree_with_random_edges(int n) {
  return graph_by_rule("a tree with random edges added", n, [n](int v) {
    return std::vector{4 * v + 1, 4 * v + 2, 4 * v + 3, 4 * v + 4, random_int(0, n - 1)};
  });
}

std::vector<int> levels_from(const Structure& graph, int source) {
  std::vector<int> levels(graph.n(), -1), queue = {source};
  levels[source] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int vertex = queue[next];
    for (int edge = graph.row_starts[vertex]; edge < graph.row_starts[vertex + 1]; ++edge) {
      const int other = graph.columns[edge];
      if (levels[other] != -1) continue;
      levels[other] = levels[vertex] + 1;
      queue.push_back(other);
    }
  }
  return levels;
}

void expect_each_vertex_once(const Array<int>& queue, int size) {
  const int n = static_cast<int>(queue.size());
  std::vector<int> place_of(n, -1);
  for (int place = 0; place < std::min(size, n); ++place) {
    const int vertex = queue[place];
    if (vertex < 0 || vertex >= n) continue;
    if (place_of[vertex] != -1) {
      fail({.kind = "queued-twice",
            .message = fmt::format("vertex {} is in the queue twice, at {} and at {}", vertex, place_of[vertex], place),
            .explanation = "Several edges can lead to one vertex, and several threads can follow them at the same "
                           "time. Test and set the level in one atomicCAS, and append the vertex only if that call "
                           "returned -1. The source must have its level before the first launch."});
    }
    place_of[vertex] = place;
  }
}

Run searches(const Structure& graph, int source, Setup setup = {}) {
  const int n = graph.n();
  const auto row_starts = input(device, graph.row_starts), neighbours = input(device, graph.columns);
  const auto levels = output<int>(device, n), queue = output<int>(device, n);
  setup.about = graph.about;
  Run run = call(setup, "bfs", row_starts, neighbours, n, source, levels, queue);

  const std::vector<int> expected = levels_from(graph, source);
  const int reached = n - static_cast<int>(std::ranges::count(expected, -1));
  expect_each_vertex_once(queue, run.returned<int>());
  for (int vertex = 0; vertex < n; ++vertex) {
    if (levels[vertex] >= -1 && levels[vertex] <= n) continue;
    fail({.kind = "levels-not-set",
          .message = fmt::format("levels[{}] is {}, which is neither -1 nor a level", vertex, levels[vertex]),
          .explanation = "The levels start uninitialized. Set all of them to -1 before the first launch. cudaMemset "
                         "counts bytes, so give it the value 0xff and the size n * sizeof(int)."});
  }
  std::vector<int> one_level = expected, one_too_low = expected;
  for (int& level : one_level) level = level > 1 ? -1 : level;
  for (int& level : one_too_low) level -= level > 0;
  expect(reached == 1 || levels.values() != one_too_low, "level-off-by-one",
         "every level after the source's is 1 too low",
         "The first launch gives the level 1 to the neighbours of the source.");
  expect_equal(levels, expected,
               {{"one-level-only", one_level,
                 "Only the source's neighbours were found. Launch the kernel again for each new frontier, until a "
                 "launch appends nothing. Copy the queue's size to the host after every launch."}});
  expect_value("the number of reached vertices", run.returned<int>(), reached);
  for (int place = 0, level = 0; place < reached; ++place) {
    const int vertex = queue[place];
    if (vertex < 0 || vertex >= n || expected[vertex] < level) {
      fail({.kind = "wrong-queue",
            .message = fmt::format("the levels are right, but queue[{}] is {}", place, vertex),
            .explanation = "The queue must hold the source, then the vertices of level 1, then those of level 2, and "
                           "so on. Append each frontier after the one before."});
    }
    level = expected[vertex];
  }
  if (reached > 1) expect_computed_on_device(run, {.bytes_read = word * (reached - 1), .bytes_written = word});
  return run;
}

ORDINARY(Bfs, APath) { searches(graph_of("the path 0, 1, 2, 3", {{1}, {2}, {3}, {}}), 0); }

// The unused vertices leave room in the queue, so a vertex that is queued twice is seen as such, and not as an overrun.
// The simulator's advice on a race is a barrier, which is no cure here. The later tests do not excuse races.
ORDINARY(Bfs, SeveralEdgesLeadToOneVertex) {
  const Structure graph =
      graph_of("0 leads to 1, 2 and 3, which all lead to 4", {{1, 2, 3}, {4}, {4}, {4}, {5}, {}, {}, {}, {}, {}, {}});
  Setup setup;
  if (on_simulator()) setup.provokes = {"race"};
  searches(graph, 0, setup);
}

ORDINARY(Bfs, WarpsInterruptEachOther) {
  // Vertices 1 to 256 are one frontier. Each of the next 32 is found by one lane in each of its warps.
  const Structure graph = graph_by_rule("eight edges lead to each vertex of level 2", 600, [](int v) {
    std::vector<int> others(v == 0 ? 256 : v <= 256 ? 1 : 0);
    std::iota(others.begin(), others.end(), v == 0 ? 1 : 257 + v % 32);
    return others;
  });
  for (const std::uint64_t schedule : {1, 2}) searches(graph, 0, {.schedule = schedule});
}

ORDINARY(Bfs, FrontiersOfSeveralBlocks) { searches(tree_with_random_edges(3001), 0); }

EDGE(Bfs, AnySourceAndVerticesThatCannotBeReached) {
  searches(graph_of("nothing leads to 0 or 4", {{1, 2}, {2}, {3}, {1, 5}, {3}, {}}), 2);
  searches(graph_of("the source has no edges", {{1}, {0}, {}}), 2);
  searches(graph_of("one vertex", {{}}), 0);
}

EDGE(Bfs, LoopsAndRepeatedEdges) {
  searches(graph_of("with loops and repeated edges", {{0, 1, 1}, {1, 0, 2, 2}, {2}, {}, {}, {}}), 0);
}

EDGE(Bfs, AVertexWithManyEdges) {
  searches(scattered("vertex 5 leads to every vertex", with_row(cycling(1100, {1, 0}), 5, 1100)), 5);
}

EDGE(Bfs, ManyLevels) {
  searches(graph_by_rule("a path with edges both ways", 270, [](int v) { return std::vector{v - 1, v + 1}; }), 269);
}

TECHNIQUE(Bfs, EachLevelLoadsOnlyItsFrontier) {
  constexpr int n = 4096;
  const Structure graph = graph_by_rule("a path of 40 vertices, and no other edges", n,
                                        [](int v) { return std::vector{v < 39 ? v + 1 : -1}; });
  expect_at_most(searches(graph, 0), &Counts::global_load_bytes, 8 * word * n,
                 "Do not look at every vertex, or at the whole queue, in each launch. The frontier is queue[begin] to "
                 "queue[end - 1]: launch one thread for each of those vertices.");
}

TECHNIQUE(Bfs, AVertexIsExpandedOnce) {
  constexpr int width = 8, n = 256 * width;
  const Structure graph = graph_by_rule("256 levels of 8 vertices", n, [](int v) {
    std::vector<int> others(v == 0 ? width : 1);
    std::iota(others.begin(), others.end(), v == 0 ? 1 : v + width);
    return others;
  });
  const Run run = searches(graph, 0);
  const char* why =
      "The edges of a vertex must be followed only once. After each launch, set begin = end, so that the next frontier "
      "holds only the new vertices.";
  expect_at_most(run, &Counts::global_atomics, std::uint64_t{4} * n, why);
  expect_at_most(run, &Counts::global_load_sectors, std::uint64_t{32} * n, why);  // room for a block for each vertex
}

TECHNIQUE(Bfs, TheThreadsShareAFrontier) {
  const Structure tree = graph_by_rule("a tree", 2047, [](int v) { return std::vector{2 * v + 1, 2 * v + 2}; });
  expect_storing_threads(searches(tree, 0), 256,
                         "The largest frontier that has edges holds 512 vertices. Give each of them a thread.");
}

LARGE(Bfs, FiveMillionVertices) { searches(tree_with_random_edges(5'000'011), 0); }

}  // namespace
}  // namespace cudalab
