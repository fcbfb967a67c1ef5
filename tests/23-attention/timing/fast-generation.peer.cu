// A cuBLAS call for each product, on halves with float sums, and a small kernel for the steps between two products.
// The first call, which is not timed, captures them all in a graph. Else the host's speed would decide the time.

#if __has_include(<cublas_v2.h>)  // not every toolkit has it
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cub/block/block_reduce.cuh>
#include <labkit/check.hpp>

#include "model.hpp"

namespace {

using gpt2::head_size;

constexpr int threads = 1024;  // at least the width and the context
using Reduce = cub::BlockReduce<float, threads>;

/// Every thread gets the result.
template <class Operation>
__device__ float reduce(float value, Operation operation) {
  __shared__ Reduce::TempStorage storage;
  __shared__ float result;
  value = Reduce(storage).Reduce(value, operation);
  if (threadIdx.x == 0) result = value;
  __syncthreads();
  value = result;
  __syncthreads();
  return value;
}

__device__ float block_sum(float value) {
  return reduce(value, [](float a, float b) { return a + b; });
}

__device__ float block_max(float value) {
  return reduce(value, [](float a, float b) { return fmaxf(a, b); });
}

__global__ void embed(gpt2::Weights<__half> weights, const int* tokens, int position, float* x) {
  const int i = threadIdx.x, width = blockDim.x;
  x[i] = __half2float(weights.token_embedding()[tokens[position] * width + i]) +
         __half2float(weights.position_embedding()[position * width + i]);
}

/// Adds the bias of the previous product to x first, unless it is null.
__global__ void normalize(const __half* bias, gpt2::Norm<__half> norm, float* x, __half* out, int width) {
  const int i = threadIdx.x;
  if (i < width && bias != nullptr) x[i] += __half2float(bias[i]);
  const float mean = block_sum(i < width ? x[i] : 0) / width, distance = i < width ? x[i] - mean : 0;
  const float scale = rsqrtf(block_sum(distance * distance) / width + gpt2::norm_epsilon);
  if (i < width) out[i] = distance * scale * __half2float(norm.gain[i]) + __half2float(norm.bias[i]);
}

__global__ void split(const float* qkv, const __half* bias, __half* query, __half* key, __half* value) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  (blockIdx.x == 0 ? query : blockIdx.x == 1 ? key : value)[threadIdx.x] = qkv[i] + __half2float(bias[i]);
}

__global__ void softmax(const float* scores, __half* shares, int length) {
  const int i = blockIdx.x * threads + threadIdx.x;
  const float score = threadIdx.x < length ? scores[i] : -INFINITY;
  const float weight = __expf(score - block_max(score));
  shares[i] = weight / block_sum(weight);
}

__global__ void gelu(const float* in, const __half* bias, __half* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i] + __half2float(bias[i]);
  out[i] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

__global__ void choose(const float* logits, int vocabulary, int* token, float* logit) {
  float best = -INFINITY;
  int index = 0;
  for (int i = threadIdx.x; i < vocabulary; i += threads) {
    if (logits[i] > best) best = logits[index = i];
  }
  const float highest = block_max(best), chosen = block_max(best == highest ? index : 0);
  if (threadIdx.x != 0) return;
  *token = static_cast<int>(chosen);
  *logit = highest;
}

cublasHandle_t handle = nullptr;
cudaGraphExec_t executable = nullptr;
void* captured_workspace = nullptr;

/// The KV cache follows this in the workspace.
struct Vectors {
  float x[threads], sums[65536];
  __half in[4 * threads], shares[12 * threads];
  char for_cublas[4 << 20];
};

void issue(cudaStream_t stream, gpt2::Config config, const __half* device_weights, int* device_tokens,
           int prompt_length, int count, float* device_logits, void* device_workspace) {
  cublasSetStream(handle, stream);
  const gpt2::Weights<__half> weights(config, device_weights);
  auto* v = static_cast<Vectors*>(device_workspace);
  cublasSetWorkspace(handle, v->for_cublas, sizeof(v->for_cublas));
  const int width = config.width;
  const float one = 1, zero = 0, scale = 0.125f;
  // cuBLAS stores matrices column by column, so it sees each of ours transposed.
  const auto multiply = [&](gpt2::Linear<__half> linear, const float& keep, float* out) {
    cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, linear.rows, 1, linear.columns, &one, linear.matrix, CUDA_R_16F,
                 linear.columns, v->in, CUDA_R_16F, linear.columns, &keep, out, CUDA_R_32F, linear.rows,
                 CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  };

  for (int position = 0, length = 1; length < prompt_length + count; ++position, ++length) {
    embed<<<1, width, 0, stream>>>(weights, device_tokens, position, v->x);
    const __half* bias = nullptr;
    for (int index = 0; index < config.layers; ++index) {
      const gpt2::Layer<__half> layer = weights.layer(index);
      __half* keys = reinterpret_cast<__half*>(v + 1) + index * 2 * config.context * width;
      __half* values = keys + config.context * width;
      normalize<<<1, threads, 0, stream>>>(bias, layer.attention_norm, v->x, v->in, width);
      multiply(layer.qkv, zero, v->sums);
      split<<<3, width, 0, stream>>>(v->sums, layer.qkv.bias, v->in, keys + position * width,
                                     values + position * width);
      cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, length, 1, head_size, &scale, keys, CUDA_R_16F,
                                 width, head_size, v->in, CUDA_R_16F, head_size, head_size, &zero, v->sums, CUDA_R_32F,
                                 threads, threads, config.heads(), CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
      softmax<<<config.heads(), threads, 0, stream>>>(v->sums, v->shares, length);
      cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, head_size, 1, length, &one, values, CUDA_R_16F,
                                 width, head_size, v->shares, CUDA_R_16F, threads, threads, &zero, v->in, CUDA_R_16F,
                                 head_size, head_size, config.heads(), CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
      multiply(layer.projection, one, v->x);
      normalize<<<1, threads, 0, stream>>>(layer.projection.bias, layer.mlp_norm, v->x, v->in, width);
      multiply(layer.up, zero, v->sums);
      gelu<<<4, width, 0, stream>>>(v->sums, layer.up.bias, v->in);
      multiply(layer.down, one, v->x);
      bias = layer.down.bias;
    }
    if (length < prompt_length) continue;
    normalize<<<1, threads, 0, stream>>>(bias, weights.final_norm(), v->x, v->in, width);
    multiply(weights.output(), zero, v->sums);
    choose<<<1, threads, 0, stream>>>(v->sums, config.vocabulary, device_tokens + length,
                                      device_logits + length - prompt_length);
  }
}

}  // namespace

// The timing program asks this once for each job.
size_t fast_generate_workspace(gpt2::Config config) {
  captured_workspace = nullptr;
  return sizeof(Vectors) + sizeof(__half) * config.layers * 2 * config.context * config.width;
}

void fast_generate(gpt2::Config config, const __half* device_weights, int* device_tokens, int prompt_length, int count,
                   float* device_logits, void* device_workspace) {
  if (handle == nullptr) cublasCreate(&handle);
  if (captured_workspace != device_workspace) {
    if (executable != nullptr) CUDA_CHECK(cudaGraphExecDestroy(executable));
    cudaGraph_t graph = nullptr;
    CUDA_CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
    issue(cudaStreamPerThread, config, device_weights, device_tokens, prompt_length, count, device_logits,
          device_workspace);
    CUDA_CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph));
    CUDA_CHECK(cudaGraphDestroy(graph));
    captured_workspace = device_workspace;
  }
  CUDA_CHECK(cudaGraphLaunch(executable, nullptr));
}
#endif
