// expect: race
// The block with the last ticket but one clears the counter, while the last may still need it.
#include "device_array.cuh"

__global__ void take_ticket(unsigned* tickets) {
  if (atomicAdd(tickets, 1) == gridDim.x - 2) *tickets = 0;  // <- here
}

int main() {
  const DeviceArray<unsigned> tickets(1, 0);
  take_ticket<<<4, 1>>>(tickets.get());
  cudaDeviceSynchronize();
}
