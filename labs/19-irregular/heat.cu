// Task 19/heat: one time step of heat flow in three dimensions, with register tiling.
//   Read:   handouts/19-irregular.md#a-stencil-in-three-dimensions
//   Check:  ./cudalab check 19/heat
//   Build:  nvcc -std=c++17 -I common labs/19-irregular/heat.cu -o heat

#include <cstdio>
#include <labkit/check.hpp>
#include <utility>

#include "demo.hpp"

constexpr int tile_x = 32;  // a block has tile_x * tile_y threads
constexpr int tile_y = 8;
constexpr int tile_z = 16;  // each thread computes this many cells, one above the other

__global__ void heat_kernel(const float* in, float* out, int nx, int ny, int nz, float rate) {
  // TODO: loop over this block's planes. Keep the thread's cells below, in and above the plane in registers, and the
  // plane itself, with its halo, in shared memory.
}

/// One time step on a grid of nx * ny * nz temperatures. Cell (x, y, z) has the index (z * ny + y) * nx + x.
/// An interior cell with the value c becomes c + rate * (the sum of its six neighbours - 6 * c). A cell on one of the
/// six faces of the grid is copied. Both arrays are in device memory, and `in` must not change.
/// 0 <= nx, ny, nz <= 1024. On a large grid, the kernel loads at most 2.5 floats for each cell from global memory, and
/// at most 5.5 from shared memory. A thread computes at least 4 cells, and at least nx * ny / 4 threads share the work.
void heat_step(const float* device_in, float* device_out, int nx, int ny, int nz, float rate) {
  // TODO: launch one block for each tile of tile_x * tile_y * tile_z cells.
}

// The code below is not graded. You may change it.

int main() {
  constexpr int side = 32, cells = side * side * side;
  constexpr int middle = (side / 2 * side + side / 2) * side + side / 2;
  std::vector<float> start(cells);
  start[middle] = 1000.0f;
  const labkit::DeviceArray<float> first(start), second(cells);
  const labkit::DeviceArray<float>* in = &first;
  const labkit::DeviceArray<float>* out = &second;

  printf("The seven cells along z, around one hot cell:\n");
  for (int step = 1; step <= 3; ++step) {
    heat_step(in->data(), out->data(), side, side, side, /*rate=*/0.1f);
    const std::vector<float> temperatures = out->to_host();
    printf("step %d:", step);
    for (int dz = -3; dz <= 3; ++dz) printf(" %5.0f", temperatures[middle + dz * side * side]);
    printf("\n");
    std::swap(in, out);
  }
}
