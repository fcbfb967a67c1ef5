// expect: uninitialized-read
// Each thread adds its row into a private sum that was never set to zero.
#include <cstdio>

__global__ void row_sums(const float* rows, float* out, int width) {
  float sum;
  for (int c = 0; c < width; ++c) sum += rows[threadIdx.x * width + c];  // <- here
  out[threadIdx.x] = sum;
}

int main() {
  const int height = 32, width = 10;
  float rows[height * width], out[height];
  for (float& r : rows) r = 2.0f;
  float *d_rows, *d_out;
  cudaMalloc(&d_rows, sizeof(rows));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_rows, rows, sizeof(rows), cudaMemcpyHostToDevice);
  row_sums<<<1, height>>>(d_rows, d_out, width);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  printf("%g (should be 20)\n", out[0]);
  cudaFree(d_rows);
  cudaFree(d_out);
  return 0;
}
