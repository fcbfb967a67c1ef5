// The breadth-first search of a graph.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "structure.hpp"

namespace cudalab::sparse_tests {
namespace {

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
}  // namespace cudalab::sparse_tests
