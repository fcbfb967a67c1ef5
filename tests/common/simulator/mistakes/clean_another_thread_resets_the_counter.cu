// expect: clean
// One thread takes the block's ticket. After a barrier, another thread of the last block clears the counter.
#include "device_array.cuh"

__global__ void count_launches(unsigned* tickets, int* launches) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
  __syncthreads();
  if (is_last && threadIdx.x == 40) {
    *tickets = 0;
    ++*launches;
  }
}

int main() {
  const DeviceArray<unsigned> tickets(1, 0);
  const DeviceArray<int> launches(1, 0);
  for (int i = 0; i < 3; ++i) count_launches<<<5, 64>>>(tickets.get(), launches.get());
  return launches.download()[0] == 3 ? 0 : 1;
}
