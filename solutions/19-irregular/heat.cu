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
  // <solution>
  __shared__ float plane[tile_y + 2][tile_x + 2];
  const int x = blockIdx.x * tile_x + threadIdx.x;
  const int y = blockIdx.y * tile_y + threadIdx.y;
  const int first_z = blockIdx.z * tile_z;
  const int end_z = min(first_z + tile_z, nz);
  const int tx = threadIdx.x + 1, ty = threadIdx.y + 1;  // this thread's place in `plane`

  const auto load = [=](int i, int j, int k) {
    const bool is_in_grid = i >= 0 && i < nx && j >= 0 && j < ny && k >= 0 && k < nz;
    return is_in_grid ? in[(k * ny + j) * nx + i] : 0.0f;
  };

  float below = load(x, y, first_z - 1);
  float centre = load(x, y, first_z);
  for (int z = first_z; z < end_z; ++z) {
    const float above = load(x, y, z + 1);
    plane[ty][tx] = centre;
    if (tx == 1) plane[ty][0] = load(x - 1, y, z);
    if (tx == tile_x) plane[ty][tx + 1] = load(x + 1, y, z);
    if (ty == 1) plane[0][tx] = load(x, y - 1, z);
    if (ty == tile_y) plane[ty + 1][tx] = load(x, y + 1, z);
    __syncthreads();  // the whole plane must be stored before any thread reads its neighbours

    const float around = plane[ty][tx - 1] + plane[ty][tx + 1] + plane[ty - 1][tx] + plane[ty + 1][tx] + below + above;
    const bool is_interior = x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1;
    const float result = is_interior ? centre + rate * (around - 6.0f * centre) : centre;
    if (x < nx && y < ny) out[(z * ny + y) * nx + x] = result;
    __syncthreads();  // all threads must finish reading this plane before the next one overwrites it

    below = centre;
    centre = above;
  }
  // </solution>
}

/// One time step on a grid of nx * ny * nz temperatures. Cell (x, y, z) has the index (z * ny + y) * nx + x.
/// An interior cell with the value c becomes c + rate * (the sum of its six neighbours - 6 * c). A cell on one of the
/// six faces of the grid is copied. Both arrays are in device memory, and `in` must not change.
/// 0 <= nx, ny, nz <= 1024. On a large grid, the kernel loads at most 2.5 floats for each cell from global memory, and
/// at most 5.5 from shared memory. A thread computes at least 4 cells, and at least nx * ny / 4 threads share the work.
void heat_step(const float* device_in, float* device_out, int nx, int ny, int nz, float rate) {
  // TODO: launch one block for each tile of tile_x * tile_y * tile_z cells.
  // <solution>
  if (nx == 0 || ny == 0 || nz == 0) return;
  const dim3 block(tile_x, tile_y);
  const dim3 grid((nx + tile_x - 1) / tile_x, (ny + tile_y - 1) / tile_y, (nz + tile_z - 1) / tile_z);
  heat_kernel<<<grid, block>>>(device_in, device_out, nx, ny, nz, rate);
  CUDA_CHECK(cudaGetLastError());
  // </solution>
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
