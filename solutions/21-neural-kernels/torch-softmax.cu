// Task 21/torch-softmax (extra): a softmax and its gradient, which PyTorch can call.
//   Read:   handouts/21-neural-kernels.md#a-pytorch-extension
//   Check:  ./cudalab check 21/torch-softmax
//   Build:  nvcc -std=c++17 -I common labs/21-neural-kernels/torch-softmax.cu -o torch-softmax

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <labkit/check.hpp>
#include <vector>

#include "demo.hpp"
#include "reduce.cuh"

// TODO: write a kernel for each of the two functions below. Start from your safe softmax.
// <solution>
constexpr int block_size = 256;

/// Each block handles one row. A tensor can have more than 2^31 elements, so the offsets have 64 bits.
__global__ void forward_kernel(const float* in, int64_t row_stride, int64_t column_stride, float* out, int columns) {
  const int64_t row = blockIdx.x;
  const auto x = [=](int column) { return in[row * row_stride + column * column_stride]; };

  float maximum = -FLT_MAX;  // finite, because -INFINITY - (-INFINITY) would be NaN
  for (int i = threadIdx.x; i < columns; i += blockDim.x) maximum = fmaxf(maximum, x(i));
  maximum = block_max(maximum);

  float sum = 0.0f;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += expf(x(i) - maximum);
  sum = block_sum(sum);

  const float scale = sum == 0.0f ? 0.0f : 1.0f / sum;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) out[row * columns + i] = expf(x(i) - maximum) * scale;
}

/// Each block handles one row.
__global__ void backward_kernel(const float* out, const float* grad_out, int64_t row_stride, int64_t column_stride,
                                float* grad_in, int columns) {
  const int64_t row = blockIdx.x;
  const float* const p = out + row * columns;
  const auto g = [=](int column) { return grad_out[row * row_stride + column * column_stride]; };

  float dot = 0.0f;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) dot += p[i] * g(i);
  dot = block_sum(dot);

  for (int i = threadIdx.x; i < columns; i += blockDim.x) grad_in[row * columns + i] = p[i] * (g(i) - dot);
}
// </solution>

// For both functions: rows >= 0, and 1 <= columns <= 2^20. All pointers point to device memory, and the inputs must not
// change. One input has strides: its element [row][column] is at row * row_stride + column * column_stride. A stride
// may be 0. The other matrices are stored row by row.
// Each row has a warp or a block of its own. If column_stride is 1, the loads are coalesced, and there are at most 4
// for each element. All kernels go into `stream`. The function does not wait for them, and returns cudaGetLastError().

/// Sets each row of `out` to the softmax of that row of `in`, which has strides. A result may be off by 1e-4 of its
/// value, plus 1e-30. An input is any finite float, or -INFINITY. A row that holds only -INFINITY gives a row of zeros.
cudaError_t softmax_forward(const float* device_in, int64_t row_stride, int64_t column_stride, float* device_out,
                            int rows, int columns, cudaStream_t stream) {
  // TODO: launch your kernel.
  // <solution>
  if (rows == 0) return cudaSuccess;
  forward_kernel<<<rows, block_size, 0, stream>>>(device_in, row_stride, column_stride, device_out, columns);
  // </solution>
  return cudaGetLastError();
}

/// `out` is the result of the forward pass, and `grad_out` has strides. Sets grad_in to out * (grad_out - dot), where
/// dot is the row's sum of out * grad_out. A result may be off by 1e-4 times the sum of its terms' absolute values.
cudaError_t softmax_backward(const float* device_out, const float* device_grad_out, int64_t row_stride,
                             int64_t column_stride, float* device_grad_in, int rows, int columns, cudaStream_t stream) {
  // TODO: launch your kernel.
  // <solution>
  if (rows == 0) return cudaSuccess;
  backward_kernel<<<rows, block_size, 0, stream>>>(device_out, device_grad_out, row_stride, column_stride,
                                                   device_grad_in, columns);
  // </solution>
  return cudaGetLastError();
}

// The code below is not graded. You may change it. PyTorch does not run it.

int main() {
  const std::vector<float> in = {1, 2, 3, 1, 4, 1};
  const labkit::DeviceArray<float> device_in(in), device_out(in.size()), device_grad_in(in.size());
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));

  CUDA_CHECK(softmax_forward(device_in.data(), 3, 1, device_out.data(), 2, 3, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  demo::print("2 x 3", device_out.to_host(), 3);

  // The same six floats with the strides swapped are the transposed matrix.
  CUDA_CHECK(softmax_forward(device_in.data(), 1, 3, device_out.data(), 3, 2, stream));
  // With a row stride of 0, every row has the same gradient: the first two floats.
  CUDA_CHECK(softmax_backward(device_out.data(), device_in.data(), 0, 1, device_grad_in.data(), 3, 2, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  demo::print("transposed", device_out.to_host(), 2);
  demo::print("grad_in", device_grad_in.to_host(), 2);
  CUDA_CHECK(cudaStreamDestroy(stream));
}
