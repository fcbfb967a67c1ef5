// expect: uninitialized-read
// Lanes beyond the data leave, and the others then fold those lanes' undefined values into a minimum.
#include <cstdio>

__global__ void cheapest(const int* prices, int* best, int n) {
  if (threadIdx.x >= n) return;
  int low = prices[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) low = min(low, __shfl_down_sync(0xffffffff, low, step));  // <- here
  if (threadIdx.x == 0) *best = low;
}

__global__ void total(const int* prices, int* sum, int n) {
  if (threadIdx.x >= n) return;
  int part = prices[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) part += __shfl_down_sync(0xffffffff, part, step);  // <- here
  if (threadIdx.x == 0) *sum = part;
}

int main() {
  const int n = 20;
  int prices[n], answers[2];
  for (int i = 0; i < n; ++i) prices[i] = 50 - i;
  int *d_prices, *d_answers;
  cudaMalloc(&d_prices, sizeof(prices));
  cudaMalloc(&d_answers, sizeof(answers));
  cudaMemcpy(d_prices, prices, sizeof(prices), cudaMemcpyHostToDevice);
  cheapest<<<1, 32>>>(d_prices, d_answers, n);
  total<<<1, 32>>>(d_prices, d_answers + 1, n);
  cudaMemcpy(answers, d_answers, sizeof(answers), cudaMemcpyDeviceToHost);
  printf("%d (should be 31), %d (should be 810)\n", answers[0], answers[1]);
  cudaFree(d_prices);
  cudaFree(d_answers);
  return 0;
}
