// expect: clean
// A local structure is set field by field, passed by value and stored whole, with its padding.
#include "device_array.cuh"

struct alignas(8) Entry {
  char tag;
  int value;
  short weight;
};

__device__ __noinline__ Entry heavier(Entry entry) {
  ++entry.weight;
  return entry;
}

__global__ void make(Entry* out) {
  Entry entries[2];
  for (int i = 0; i < 2; ++i) {
    entries[i].tag = 'a';
    entries[i].value = i;
    entries[i].weight = 1;
  }
  __syncthreads();
  out[threadIdx.x] = heavier(entries[threadIdx.x % 2]);
}

int main() {
  const DeviceArray<Entry> out(64);
  make<<<1, 64>>>(out.get());
  const Entry last = out.download()[63];
  return last.tag == 'a' && last.value == 1 && last.weight == 2 ? 0 : 1;
}
