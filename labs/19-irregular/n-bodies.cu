// Task 19/n-bodies (extra): the gravity of every body on every other body.
//   Read:   handouts/19-irregular.md#all-pairs
//   Check:  ./cudalab check 19/n-bodies
//   Build:  nvcc -std=c++17 -I common labs/19-irregular/n-bodies.cu -o n-bodies

#include <cstdio>
#include <labkit/check.hpp>

#include "demo.hpp"

constexpr int block_size = 128;  // also the number of bodies in a tile

__global__ void gravity_kernel(const float4* bodies, float3* accelerations, int n, float softening) {
  // TODO: give each thread one body. Load the other bodies into shared memory, one tile at a time.
}

/// A body has its position in x, y and z, and its mass in w. Sets accelerations[i] to the sum over all bodies j of
///     mass[j] * d / (|d|^2 + softening^2)^(3/2),   where d = position[j] - position[i].
/// Two bodies may have the same position. Both arrays are in device memory, and the bodies must not change.
/// 0 <= n <= 100,000, and softening >= 0.001. A thread computes at most 4 accelerations. A body that is loaded from
/// global memory is used for at least 32 pairs.
void gravity(const float4* device_bodies, float3* device_accelerations, int n, float softening) {
  // TODO: launch the kernel.
}

// The code below is not graded. You may change it.

int main() {
  // In these units the Sun's mass is 1, and so is the Earth's distance from the Sun.
  const char* const names[] = {"Sun", "Earth", "Jupiter"};
  const std::vector<float4> bodies = {{0, 0, 0, 1}, {1, 0, 0, 3e-6f}, {0, 5.2f, 0, 9.5e-4f}};
  const int n = static_cast<int>(bodies.size());
  const labkit::DeviceArray<float4> device_bodies(bodies);
  const labkit::DeviceArray<float3> device_accelerations(n);

  gravity(device_bodies.data(), device_accelerations.data(), n, /*softening=*/0.001f);

  const std::vector<float3> accelerations = device_accelerations.to_host();
  for (int i = 0; i < n; ++i) printf("%-8s x %9.5f   y %9.5f\n", names[i], accelerations[i].x, accelerations[i].y);
}
