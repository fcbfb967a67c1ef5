// Task 23/fast-attention (challenge): causal attention on halves that is as fast as FlashAttention-2, or as cuDNN.
//   Read:   handouts/23-fast-attention.md#the-ladder
//   Check:  ./cudalab check 23/fast-attention
//   Time:   ./cudalab bench 23/fast-attention
//   Build:  nvcc -std=c++17 -O3 -arch=sm_90a -I common labs/23-attention/fast-attention.cu -lcuda -o fast-attention

#include <algorithm>
#include <cmath>
#include <labkit/check.hpp>
#include <labkit/hopper.cuh>
#include <labkit/mma.cuh>

#include "demo.hpp"

using namespace labkit;

// TODO: write the kernel. Start from your flash-attention.cu, and add the handout's techniques one at a time.

/// Sets out to the causal attention of q, k and v. Each is in device memory from cudaMalloc, and has `heads` matrices
/// of n x 64, one after another. heads is from 0 to 4096, n is from 0 to 100,000, and no array has more than 2^30
/// elements. All inputs are finite, and scores may be as large as 300 or as small as -300.
/// The weights may be rounded to halves. For values from -1 to 1, each result is within 0.003 of the exact one.
/// The function uses the default stream, and need not wait for the kernel to finish.
void fast_attention(const half* device_q, const half* device_k, const half* device_v, half* device_out, int heads,
                    int n) {
  // TODO: launch your kernel.
}

// The code below is not graded. You may change it.

int main(int argc, char** argv) { demo::show_attention(fast_attention, argc, argv); }
