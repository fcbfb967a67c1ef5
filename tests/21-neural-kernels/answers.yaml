format: 1
tasks:
  bias-gelu:
    wrong:
      - name: erf-form
        blocks: ["return 0.5f * x * (1.0f + erff(x * 0.70710678f));", ~, ~]
        diagnosis: erf-form
      - name: bias-of-the-row
        edits: [{replace: "bias[i % columns]", with: "bias[i / columns]"}]
        diagnosis: bias-of-the-row
      - name: tanh-from-exp
        blocks:
          - |
            const float e = expf(2 * 0.7978845608f * (x + 0.044715f * x * x * x));
            return 0.5f * x * (1.0f + (e - 1.0f) / (e + 1.0f));
          - ~
          - ~
        diagnosis: exp-overflows
      - name: two-launches
        blocks:
          - ~
          - |
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < rows * columns) out[i] = bias != nullptr ? in[i] + bias[i % columns] : gelu(in[i]);
          - |
            const int blocks = rows * columns / 256 + 1;
            bias_gelu_kernel<<<blocks, 256>>>(device_in, device_bias, device_out, rows, columns);
            bias_gelu_kernel<<<blocks, 256>>>(device_out, nullptr, device_out, rows, columns);
        diagnosis: not-fused
        score: 8
      - name: a-thread-per-row
        edits:
          - replace: "if (i < rows * columns) out[i] = gelu(in[i] + bias[i % columns]);"
            with: "for (int c = 0; i < rows && c < columns; ++c) out[i * columns + c] = gelu(in[i * columns + c] + bias[c]);"
        diagnosis: too-few-threads
    right:
      - name: sigmoid-and-a-block-per-row
        blocks:
          - "return x / (1.0f + __expf(-1.5957691216f * (x + 0.044715f * x * x * x)));"
          - |
            const int start = blockIdx.x * columns;
            for (int c = threadIdx.x; c < columns; c += blockDim.x) out[start + c] = gelu(in[start + c] + bias[c]);
          - "if (rows > 0) bias_gelu_kernel<<<rows, 128>>>(device_in, device_bias, device_out, rows, columns);"

  safe-softmax:
    wrong:
      - name: no-maximum
        edits: [{replace: "maximum = block_max(maximum);", with: "maximum = 0.0f;"}]
        diagnosis: exp-overflows
        score: 7
      - name: maximum-starts-at-zero
        edits: [{replace: "float maximum = -FLT_MAX;", with: "float maximum = 0.0f;"}]
        diagnosis: exp-underflows
      - name: each-thread-keeps-its-own-maximum
        edits: [{replace: "maximum = block_max(maximum);", with: ""}]
        diagnosis: own-maximum
      - name: maximum-starts-at-minus-infinity
        edits: [{replace: "float maximum = -FLT_MAX;", with: "float maximum = -INFINITY;"}]
        diagnosis: masked-row
      - name: every-thread-adds-the-whole-row
        edits:
          - replace: "for (int i = threadIdx.x; i < columns; i += blockDim.x) sum +="
            with: "for (int i = 0; i < columns; ++i) sum +="
          - {replace: "sum = block_sum(sum);", with: ""}
          - {replace: "block_size = 256", with: "block_size = 32"}
        diagnosis: over-budget
    right:
      - name: a-warp-per-row-that-stores-the-exponentials
        blocks:
          - |
            in += blockIdx.x * columns;
            out += blockIdx.x * columns;
            float top = -INFINITY, total = 0;
            for (int c = threadIdx.x; c < columns; c += 32) top = max(top, in[c]);
            top = warp_max(top);
            for (int c = threadIdx.x; c < columns; c += 32) total += out[c] = top == -INFINITY ? 0 : __expf(in[c] - top);
            total = warp_sum(total);
            for (int c = threadIdx.x; c < columns && total > 0; c += 32) out[c] /= total;
          - "if (rows > 0) safe_softmax_kernel<<<rows, 32>>>(device_in, device_out, columns);"

  online-softmax:
    wrong:
      - name: no-rescaling-in-the-loop
        edits: [{replace: "sum * expf(maximum - new_maximum)", with: "sum"}]
        diagnosis: wrong-sum
      - name: no-rescaling-between-threads
        edits: [{replace: "sum * expf(maximum - row_maximum)", with: "sum"}]
        diagnosis: wrong-sum
      - name: maximum-starts-at-minus-infinity
        edits:
          - {replace: "float maximum = -FLT_MAX;", with: "float maximum = -INFINITY;"}
        diagnosis: masked-values
      - name: three-passes
        edits:
          - replace: "float sum = 0.0f;"
            with: "float sum = 0.0f; for (int i = threadIdx.x; i < columns; i += blockDim.x) maximum = fmaxf(maximum, row_in[i]);"
        diagnosis: over-budget
        score: 7
      - name: a-thread-per-row
        edits:
          - {replace: "block_max(maximum)", with: "maximum"}
          - {replace: "block_sum(sum * expf(maximum - row_maximum))", with: "sum"}
          - {replace: "block_size = 256", with: "block_size = 1"}
        diagnosis: too-few-threads
    right:
      - name: a-warp-merges-pairs
        blocks:
          - |
            const auto merge = [](float2 a, float2 b) {
              if (b.x == -INFINITY) return a;
              if (a.x > b.x) return make_float2(a.x, a.y + b.y * __expf(b.x - a.x));
              return make_float2(b.x, b.y + a.y * __expf(a.x - b.x));
            };
            const int start = blockIdx.x * columns;
            float2 state = {-INFINITY, 0};
            for (int c = threadIdx.x; c < columns; c += 32) state = merge(state, {in[start + c], 1});
            for (int d = 1; d < 32; d *= 2) {
              state = merge(state, {__shfl_xor_sync(~0u, state.x, d), __shfl_xor_sync(~0u, state.y, d)});
            }
            for (int c = threadIdx.x; c < columns; c += 32) {
              out[start + c] = state.y > 0 ? __expf(in[start + c] - state.x) / state.y : 0;
            }
          - "if (rows > 0) online_softmax_kernel<<<rows, 32>>>(device_in, device_out, columns);"

  layer-norm:
    wrong:
      - name: variance-by-cancellation
        edits:
          - {replace: "squares += deviation * deviation;", with: "squares += row_in[i] * row_in[i];"}
          - {replace: "block_sum(squares) / columns;", with: "block_sum(squares) / columns - mean * mean;"}
        diagnosis: cancellation
        score: 7
      - name: sample-variance
        edits: [{replace: "block_sum(squares) / columns;", with: "block_sum(squares) / (columns - 1);"}]
        diagnosis: sample-variance
      - name: squares-not-divided
        edits: [{replace: "block_sum(squares) / columns;", with: "block_sum(squares);"}]
        diagnosis: sums-for-means
      - name: epsilon-outside-the-root
        edits: [{replace: "rsqrtf(variance + epsilon);", with: "1.0f / (sqrtf(variance) + epsilon);"}]
        diagnosis: epsilon-misplaced
      - name: one-thread-finds-the-mean
        edits:
          - replace: "for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += row_in[i];"
            with: "double all = 0; for (int i = 0; threadIdx.x == 0 && i < columns; ++i) all += row_in[i]; sum = all;"
        diagnosis: over-budget
    right:
      - name: welford-in-one-warp
        blocks:
          - |
            const int start = blockIdx.x * columns;
            float count = 0, mean = 0, m2 = 0;
            for (int c = threadIdx.x; c < columns; c += 32) {
              const float x = in[start + c], delta = x - mean;
              mean += delta / ++count;
              m2 += delta * (x - mean);
            }
            const float row_mean = warp_sum(count * mean) / columns;
            const float variance = warp_sum(m2 + count * (mean - row_mean) * (mean - row_mean)) / columns;
            for (int c = threadIdx.x; c < columns; c += 32) {
              out[start + c] = gamma[c] * (in[start + c] - row_mean) / sqrtf(variance + epsilon) + beta[c];
            }
          - "if (rows > 0) layer_norm_kernel<<<rows, 32>>>(device_in, device_gamma, device_beta, device_out, columns, epsilon);"

  half-matvec:
    wrong:
      - name: sums-in-half
        edits: [{replace: "sum += w.x * v.x + w.y * v.y;", with: "sum = __half(sum) + __half(w.x * v.x + w.y * v.y);"}]
        diagnosis: sums-in-16-bits
      - name: products-in-16-bits
        edits:
          - {replace: "to_floats(weights[row * pairs + i]);", with: "to_floats(weights[row * pairs + i] * x[i]);"}
          - {replace: "to_floats(x[i]);", with: "{1, 1};"}
        diagnosis: sums-in-16-bits
      - name: one-lane-does-the-row
        edits: [{replace: "for (int i = lane; i < pairs; i += warp_size)", with: "for (int i = 0; lane == 0 && i < pairs; ++i)"}]
        diagnosis: over-budget
        says: not coalesced
      - name: one-value-a-load
        edits:
          - {replace: "i < pairs; i += warp_size", with: "i < 2 * pairs; i += warp_size"}
          - {replace: "to_floats(weights[row * pairs + i]);", with: "{float((&weights->x)[2 * row * pairs + i]), 0};"}
          - {replace: "to_floats(x[i]);", with: "{float((&x->x)[i]), 0};"}
        diagnosis: over-budget
        says: whole Pair
    right:
      - name: a-block-per-row
        blocks:
          - |
            float2 sums = {0, 0};
            for (int p = threadIdx.x; p < pairs; p += blockDim.x) {
              const Pair w = weights[blockIdx.x * pairs + p], v = x[p];
              sums.x = fmaf(__low2float(w), __low2float(v), sums.x);
              sums.y = fmaf(__high2float(w), __high2float(v), sums.y);
            }
            const float total = block_sum(sums.x + sums.y);
            if (threadIdx.x == 0) y[blockIdx.x] = total;
          - "if (rows > 0) matvec_kernel<<<rows, 256>>>((const Pair*)device_weights, (const Pair*)device_x, device_y, rows, columns / 2);"

  int8-matvec:
    wrong:
      - name: truncates
        edits: [{replace: "__float2int_rn(weights", with: "static_cast<int>(weights"}]
        diagnosis: truncated
      - name: no-absolute-value
        edits: [{replace: "fabsf(weights[start + i])", with: "weights[start + i]"}]
        diagnosis: sign-of-the-largest
      - name: unsigned-weights
        edits: [{replace: "const char4 q = row_fours[i];", with: "const uchar4 q = reinterpret_cast<const uchar4*>(row_fours)[i];"}]
        diagnosis: unsigned-weights
      - name: one-byte-a-load
        edits:
          - {replace: "i < columns / 4;", with: "i < columns;"}
          - {replace: "row_fours[i];", with: "{quantized[row * columns + i], 0, 0, 0};"}
          - {replace: "x_fours[i];", with: "{x[i], 0, 0, 0};"}
        diagnosis: over-budget
        says: char4
      - name: one-lane-does-the-row
        edits: [{replace: "for (int i = lane; i < columns / 4; i += warp_size)", with: "for (int i = 0; lane == 0 && i < columns / 4; ++i)"}]
        diagnosis: over-budget
        says: not coalesced
    right:
      - name: a-block-per-row-unpacks-words
        blocks:
          - ~
          - |
            const int* words = reinterpret_cast<const int*>(quantized) + blockIdx.x * (columns / 4);
            const float scale = scales[blockIdx.x];
            float total = 0;
            for (int w = threadIdx.x; 4 * w < columns; w += blockDim.x) {
              const float4 four = reinterpret_cast<const float4*>(x)[w];
              const float values[] = {four.x, four.y, four.z, four.w};
              const int word = words[w];
              for (int k = 0; k < 4; ++k) total += scale * static_cast<int8_t>(word >> 8 * k) * values[k];
            }
            total = block_sum(total);
            if (threadIdx.x == 0) y[blockIdx.x] = total;
          - ~
          - "if (rows > 0) int8_matvec_kernel<<<rows, 256>>>(device_quantized, device_scales, device_x, device_y, rows, columns);"

  layer-norm-backward:
    wrong:
      - name: means-left-out
        edits: [{replace: "rstd * (g - mean_g - n * mean_gn);", with: "rstd * g;"}]
        diagnosis: means-left-out
      - name: never-cleared
        edits: [{replace: "CUDA_CHECK(cudaMemsetAsync(device_grad_beta, 0, columns * sizeof(float)));", with: ""}]
        diagnosis: not-cleared
      - name: no-atomics
        edits: [{replace: "atomicAdd(&grad_gamma[column], gamma_sum);", with: "grad_gamma[column] += gamma_sum;"}]
        diagnosis: race
      - name: an-atomic-for-each-element
        edits: [{replace: "rows_per_strip = 32", with: "rows_per_strip = 1"}]
        diagnosis: over-budget
        score: 8
    right:
      - name: a-thread-for-each-whole-column
        edits:
          - {replace: "rows_per_strip = 32", with: "rows_per_strip = 1 << 30"}
          - {replace: "atomicAdd(&grad_gamma[column], gamma_sum);", with: "grad_gamma[column] = gamma_sum;"}
          - {replace: "atomicAdd(&grad_beta[column], beta_sum);", with: "grad_beta[column] = beta_sum;"}
      - name: mean-and-rstd-loaded-in-the-loops
        edits:
          - replace: "const float mean = means[blockIdx.x], rstd = rstds[blockIdx.x];"
            with: "const float &mean = means[blockIdx.x], &rstd = rstds[blockIdx.x];"

  torch-softmax:
    wrong:
      - name: strides-ignored
        edits: [{replace: "in[row * row_stride + column * column_stride]", with: "in[row * columns + column]"}]
        diagnosis: strides-ignored
      - name: default-stream
        edits: [{replace: "backward_kernel<<<rows, block_size, 0, stream>>>", with: "backward_kernel<<<rows, block_size>>>"}]
        diagnosis: wrong-stream
        score: 7
      - name: waits
        edits: [{replace: "column_stride, device_out, columns);", with: "column_stride, device_out, columns); cudaDeviceSynchronize();"}]
        diagnosis: waits
      - name: one-thread-adds-the-row
        edits:
          - replace: "for (int i = threadIdx.x; i < columns; i += blockDim.x) dot +="
            with: "for (int i = 0; threadIdx.x == 0 && i < columns; ++i) dot +="
        diagnosis: over-budget
    right:
      - name: a-warp-per-row
        edits:
          - {replace: "block_size = 256", with: "block_size = 32"}
          - {replace: "block_max(maximum)", with: "warp_max(maximum)"}
          - {replace: "block_sum(sum)", with: "warp_sum(sum)"}
          - {replace: "p[i] * (g(i) - dot)", with: "p[i] * g(i) - p[i] * dot"}

  fast-softmax:
    wrong:
      - name: no-maximum
        edits:
          - {replace: "    edge_ = __expf(edge_ - maximum);", with: "maximum = 0.0f; edge_ = __expf(edge_);"}
        diagnosis: exp-overflows
      - name: every-row-is-taken-to-be-aligned
        edits: [{replace: "return min(-start_ & 3, length_);", with: "return 0;"}]
        diagnosis: misaligned
      - name: zeros-past-the-end
        edits: [{replace: "{-INFINITY, -INFINITY, -INFINITY, -INFINITY}", with: "{0, 0, 0, 0}"}]
        diagnosis: wrong-sum
      - name: long-rows-are-cut-off
        edits: [{replace: "{2048, launch_in_registers<256, 8>}", with: "{1 << 20, launch_in_registers<256, 4>}"}]
        diagnosis: row-unfinished
      - name: own-maximum-starts-at-minus-infinity
        edits: [{replace: "fmaxf(edge_, -FLT_MAX);", with: "edge_;"}]
        diagnosis: thread-maximum
      - name: results-keep-the-own-maximum
        edits: [{replace: "__expf(own_.maximum - row.maximum) / row.sum", with: "1.0f / row.sum"}]
        diagnosis: results-not-rescaled
      - name: spare-lanes-merge-a-maximum-of-zero
        edits:
          - replace: "merge_lanes<warps>(of_warp[threadIdx.x % warps])"
            with: "merge_lanes<32>(threadIdx.x % 32 < warps ? of_warp[threadIdx.x % 32] : Partial{})"
        diagnosis: exp-underflows
      - name: maximum-of-long-rows-starts-at-zero
        edits: [{replace: "Partial own = {-FLT_MAX, 0.0f};", with: "Partial own = {};"}]
        diagnosis: exp-underflows
      - name: long-rows-divide-by-zero
        edits: [{replace: "row.sum == 0.0f ?", with: "cache == Cache::normal && row.sum == 0.0f ?"}]
        diagnosis: masked-row
    right:
      - {name: rung-1, file: ../../solutions/21-neural-kernels/fast-softmax/1-three-passes.cu}
      - {name: rung-2, file: ../../solutions/21-neural-kernels/fast-softmax/2-two-passes.cu}
      - {name: rung-3, file: ../../solutions/21-neural-kernels/fast-softmax/3-row-in-registers.cu}
    harmless:
      - line: "k <= vectors"
        reason: >-
          The extra element lies inside the RowPart, where the simulator sees no overrun. Its load is overwritten, and
          its store is either past the end of the row or overwritten by the same thread.
      - line: "threads <= 1 + warp_size"
        reason: No kernel has 33 threads for a row.
      - line: "first <= end"
        reason: The extra part holds no element.
      - line: "columns / 4 < choice.most_vectors"
        reason: The next larger kernel takes the row.
