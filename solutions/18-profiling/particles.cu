// Task 18/particles: find out why a step of a particle simulation is slow, and make it fast.
//   Read:     handouts/18-profiling.md#particles
//   Profile:  ./cudalab run 18/particles --profile
//   Check:    ./cudalab check 18/particles
//   Build:    nvcc -std=c++17 -I common labs/18-profiling/particles.cu -o particles

#include <cstdio>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"

/// How the caller stores a particle. Do not change this structure.
struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

constexpr int block_size = 256;
constexpr float gravity = 9.81f;

// The simulation keeps its n particles in a table of 8 * n floats. Only these three kernels know the table's layout.
// TODO: profile the program, name the limit of fall_kernel, and remove it. You may change all three kernels.
// <solution>
// <starter>
// <starter> __global__ void store_kernel(const Particle* particles, float* table, int n) {
// <starter>   const int i = blockIdx.x * blockDim.x + threadIdx.x;
// <starter>   if (i >= n) return;
// <starter>   reinterpret_cast<Particle*>(table)[i] = particles[i];
// <starter> }
// <starter>
// <starter> __global__ void fall_kernel(float* table, int n, float dt) {
// <starter>   const int i = blockIdx.x * blockDim.x + threadIdx.x;
// <starter>   if (i >= n) return;
// <starter>   Particle& particle = reinterpret_cast<Particle*>(table)[i];
// <starter>   particle.vz -= gravity * dt;
// <starter>   particle.z += particle.vz * dt;
// <starter> }
// <starter>
// <starter> __global__ void fetch_kernel(const float* table, Particle* particles, int n) {
// <starter>   const int i = blockIdx.x * blockDim.x + threadIdx.x;
// <starter>   if (i >= n) return;
// <starter>   particles[i] = reinterpret_cast<const Particle*>(table)[i];
// <starter> }

/// The table is a structure of arrays: first the n values of x, then the n values of y, and so on.
enum Member { x, y, z, vx, vy, vz, mass, charge };

__global__ void store_kernel(const Particle* particles, float* table, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Particle particle = particles[i];
  table[x * n + i] = particle.x;
  table[y * n + i] = particle.y;
  table[z * n + i] = particle.z;
  table[vx * n + i] = particle.vx;
  table[vy * n + i] = particle.vy;
  table[vz * n + i] = particle.vz;
  table[mass * n + i] = particle.mass;
  table[charge * n + i] = particle.charge;
}

/// Uses every byte of the sectors that it loads, and never touches the other six arrays.
__global__ void fall_kernel(float* table, int n, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float height = table[z * n + i];  // before the first store, so that both loads are in flight together
  const float speed = table[vz * n + i] - gravity * dt;
  table[vz * n + i] = speed;
  table[z * n + i] = height + speed * dt;
}

__global__ void fetch_kernel(const float* table, Particle* particles, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i] = {table[x * n + i],  table[y * n + i],  table[z * n + i],    table[vx * n + i],
                  table[vy * n + i], table[vz * n + i], table[mass * n + i], table[charge * n + i]};
}
// </solution>

int blocks_for(int n) { return (n + block_size - 1) / block_size; }

/// Puts n particles into the table, which has room for 8 * n floats, in a layout that you choose. Its time is not
/// graded. In all three functions, the pointers come from cudaMalloc, and 0 <= n <= 100,000,000. The table is the only
/// data that is kept from one call to the next.
void store_particles(const Particle* device_particles, float* device_table, int n) {
  if (n == 0) return;
  store_kernel<<<blocks_for(n), block_size>>>(device_particles, device_table, n);
  CUDA_CHECK(cudaGetLastError());
}

/// Moves every particle in the table by one step: first vz -= gravity * dt, and then z += vz * dt.
/// For n = 131,072, the predicted time must be at most 36 microseconds. The technique points need 20 microseconds,
/// and at most 49,152 sectors of loads.
void fall(float* device_table, int n, float dt) {
  if (n == 0) return;
  fall_kernel<<<blocks_for(n), block_size>>>(device_table, n, dt);
  CUDA_CHECK(cudaGetLastError());
}

/// Copies the particles out of the table, with all their members and in their first order. Its time is not graded.
void fetch_particles(const float* device_table, Particle* device_particles, int n) {
  if (n == 0) return;
  fetch_kernel<<<blocks_for(n), block_size>>>(device_table, device_particles, n);
  CUDA_CHECK(cudaGetLastError());
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) {
  const int n = demo::size_argument(argc, argv, 131'072, 100'000'000);
  labkit::DeviceArray<Particle> particles(std::vector<Particle>(n, {1, 2, 100, 0, 0, 0, 5, -1}));
  labkit::DeviceArray<float> table(8 * static_cast<std::size_t>(n));

  store_particles(particles.data(), table.data(), n);
  demo::print_time("fall", [&] { fall(table.data(), n, 0.5f); });
  fetch_particles(table.data(), particles.data(), n);

  const Particle last = particles.at(n - 1);
  printf("after two steps: z = %.2f, vz = %.2f, mass = %.2f\n", last.z, last.vz, last.mass);
}
