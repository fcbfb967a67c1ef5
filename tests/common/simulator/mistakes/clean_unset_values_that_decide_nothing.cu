// expect: clean
// Garbage is computed with, masked, multiplied by 0, voted on and passed to functions, and none of it gets further.
#include "device_array.cuh"

struct Pair {
  int used;
  int spare;
};

__device__ __noinline__ Pair doubled(Pair pair) { return {2 * pair.used, 2 * pair.spare}; }

__global__ void work(const int* in, int n, int* out) {
  __shared__ int slots[32];
  const int t = threadIdx.x;
  const int has_data = t < n;
  int value;
  if (has_data) slots[t] = value = in[t];
  const float root = expf(sinf(static_cast<float>(value)) * 0.0F) + sqrtf(static_cast<float>(value * value));
  const unsigned odd = __ballot_sync(0xffffffff, value % 2 != 0) & ((1U << n) - 1);
  Pair pair;
  pair.used = t;
  int bytes[2];
  bytes[1 - t % 2] = 0;
  bytes[t % 2] = (bytes[t % 2] & ~0xFF) | 7;
  out[t] = has_data * slots[t] + __popc(odd) + doubled(pair).used + (bytes[t % 2] & 0xFF);
  if (has_data) out[t] += static_cast<int>(root);
}

int main() {
  const DeviceArray<int> in(counting(5)), out(32);
  work<<<1, 32>>>(in.get(), 5, out.get());
  const std::vector<int> got = out.download();
  return got[4] == 4 + 2 + 8 + 7 + 5 && got[31] == 2 + 62 + 7 ? 0 : 1;
}
