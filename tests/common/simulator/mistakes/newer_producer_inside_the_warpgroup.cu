// expect: endless-loop
// device: h100
// says: must not be in a warpgroup that multiplies
#include "hopper.cuh"

__global__ void multiply_tile(const unsigned* source, float* out) {
  __shared__ alignas(128) unsigned tile[kTileWords];
  __shared__ std::uint64_t full;
  if (threadIdx.x == 0) INIT(&full, 1);
  __syncthreads();
  float sums[4] = {};
  if (threadIdx.x == 0) {
    EXPECT(&full, kTileBytes);
    FETCH(tile, source, kTileBytes, &full);
  } else if (threadIdx.x >= 32) {
    WAIT(&full, 0);
    MULTIPLY(sums, tile);
    WAIT_FOR_PRODUCTS();  // <- here
  }
  out[threadIdx.x] = sums[0];
}

int main() {
  const DeviceArray<unsigned> tile(kTileWords, kTwoOnes);
  const DeviceArray<float> out(160);
  multiply_tile<<<1, 160>>>(tile.get(), out.get());
  return out.download()[127] == 16 ? 0 : 1;
}
