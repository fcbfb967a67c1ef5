// Task 19/bfs: breadth-first search of a graph, with a frontier.
//   Read:   handouts/19-irregular.md#breadth-first-search
//   Check:  ./cudalab check 19/bfs
//   Build:  nvcc -std=c++17 -I common labs/19-irregular/bfs.cu -o bfs

#include <cstdio>
#include <labkit/check.hpp>
#include <string>

#include "demo.hpp"

constexpr int block_size = 128;
constexpr int unvisited = -1;

/// The frontier is queue[begin] to queue[end - 1]. Gives `next_level` to each unvisited neighbour of the frontier, and
/// appends it to the queue. *queue_size is the number of vertices in the queue.
__global__ void expand_frontier(const int* row_starts, const int* neighbours, int* levels, int* queue, int* queue_size,
                                int begin, int end, int next_level) {
  // TODO: give each thread one vertex of the frontier. Only one thread may append each neighbour.
}

/// Searches a directed graph of n vertices from `source`, and returns the number of vertices that it reaches.
/// The edges of vertex v lead to neighbours[row_starts[v]] up to neighbours[row_starts[v + 1] - 1]. A vertex may have
/// no edges, an edge to itself, or the same edge twice.
/// Sets levels[v] to the smallest number of edges on a path from `source` to v, or to -1 if there is no path.
/// Stores each reached vertex once at the start of `queue`, sorted by level, and in any order within a level.
/// All arrays are in device memory. `levels` and `queue` have n elements, and start uninitialized. The graph must not
/// change. 0 <= source < n <= 100,000,000. The threads share each frontier, and load only what that frontier needs.
int bfs(const int* device_row_starts, const int* device_neighbours, int n, int source, int* device_levels,
        int* device_queue) {
  // TODO: set up the levels, the queue and its size. Then launch the kernel once for each level.
  return 0;
}

// The code below is not graded. You may change it.

int main() {
  // Each cell is a vertex. An open cell has an edge to each open cell beside it.
  constexpr int width = 12;
  const std::string maze =
      "############"
      "#...#....#.#"
      "#.#.#.##.###"
      "#.....#....#"
      "############";
  const int n = static_cast<int>(maze.size());
  std::vector<int> row_starts = {0}, neighbours;
  for (int cell = 0; cell < n; ++cell) {
    for (const int other : {cell - width, cell - 1, cell + 1, cell + width}) {
      if (maze[cell] == '.' && maze[other] == '.') neighbours.push_back(other);
    }
    row_starts.push_back(static_cast<int>(neighbours.size()));
  }
  const labkit::DeviceArray<int> device_row_starts(row_starts), device_neighbours(neighbours);
  const labkit::DeviceArray<int> device_levels(n), device_queue(n);

  const int reached = bfs(device_row_starts.data(), device_neighbours.data(), n, /*source=*/width + 1,
                          device_levels.data(), device_queue.data());

  const std::vector<int> levels = device_levels.to_host();
  for (int cell = 0; cell < n; ++cell) {
    const std::string label = maze[cell] == '#' ? "##" : levels[cell] == unvisited ? "." : std::to_string(levels[cell]);
    printf("%3s%s", label.c_str(), cell % width == width - 1 ? "\n" : "");
  }
  printf("%d cells were reached\n", reached);
}
