format: 1
tasks:
  three-kernels:
    main: {arguments: []}
    wrong:
      - name: no-scale
        edits: [{replace: "dot / sqrtf(d)", with: dot}]
        diagnosis: no-scale
      - name: own-key-masked
        edits: [{replace: "key <= query ? dot", with: "key < query ? dot"}]
        diagnosis: mask-off-by-one
      - name: maximum-starts-at-zero
        edits: [{replace: "float top = -INFINITY;", with: "float top = 0.0f;"}]
        diagnosis: overflow
      - name: tile-of-keys-not-transposed
        edits: [{replace: "k_tile[x][i];", with: "k_tile[i][x];"}]
        diagnosis: wrong-key
        says: transpose of k
      - name: each-thread-loads-its-own-key
        edits: [{replace: "first_key + y < n && start + x < d ? k[(first_key + y) * d", with: "key < n && start + x < d ? k[key * d"}]
        diagnosis: wrong-key
        says: key number y
      - name: keys-from-global-memory
        edits:
          - replace: "dot += q_tile[y][i] * k_tile[x][i];"
            with: "if (key < n && start + i < d) dot += q_tile[y][i] * k[key * d + start + i];"
        diagnosis: over-budget
        says: its own key
        score: 7
      - name: a-thread-for-each-row
        blocks:
          - ~
          - ~
          - |
            const int row = blockIdx.x * blockDim.x + threadIdx.x;
            if (row >= rows) return;
            float top = -INFINITY, total = 0;
            for (int j = 0; j < n; ++j) top = fmaxf(top, scores[row * n + j]);
            for (int j = 0; j < n; ++j) total += expf(scores[row * n + j] - top);
            for (int j = 0; j < n; ++j) scores[row * n + j] = expf(scores[row * n + j] - top) / total;
          - ~
          - ~
          - ~
        diagnosis: too-few-threads
        says: a warp for each row
    right:
      - name: a-block-for-each-row-and-a-flat-grid
        blocks:
          - ~
          - ~
          - |
            __shared__ float parts[64];
            float* row = scores + size_t(blockIdx.x) * n;
            float top = -INFINITY, total = 0;
            for (int j = threadIdx.x; j < n; j += 64) top = fmaxf(top, row[j]);
            parts[threadIdx.x] = top;
            __syncthreads();
            for (int i = 0; i < 64; ++i) top = fmaxf(top, parts[i]);
            __syncthreads();
            for (int j = threadIdx.x; j < n; j += 64) total += row[j] = __expf(row[j] - top);
            parts[threadIdx.x] = total;
            __syncthreads();
            total = 0;
            for (int i = 0; i < 64; ++i) total += parts[i];
            for (int j = threadIdx.x; j < n; j += 64) row[j] *= 1 / total;
          - "if (heads * n > 0) softmax_kernel<<<heads * n, 64>>>(device_scores, heads * n, n);"
          - |
            const int cell = blockIdx.x * blockDim.x + threadIdx.x, head = blockIdx.y;
            if (cell >= n * d) return;
            float sum = 0;
            for (int j = 0; j < n; ++j) sum += weights[(head * n + cell / d) * n + j] * v[(head * n + j) * d + cell % d];
            out[head * n * d + cell] = sum;
          - "if (heads > 0) mix_kernel<<<dim3(n * d / 128 + 1, heads), 128>>>(device_weights, device_v, device_out, n, d);"
    harmless:
      - {line: "start <= d; start", reason: The extra tiles are all zeros.}

  flash-attention:
    main: {arguments: []}
    wrong:
      - name: sums-not-rescaled
        edits: [{replace: "sums[i] *= factor;", with: "{}"}]
        diagnosis: no-rescaling
        says: the sums of the values were not
      - name: own-key-masked
        edits: [{replace: "start + j <= query ?", with: "start + j < query ?"}]
        diagnosis: mask-off-by-one
      - name: no-maximum
        edits:
          - {replace: "float top = -INFINITY,", with: "float top = 0.0f,"}
          - {replace: "new_top = fmaxf(new_top, scores[j]);", with: ""}
        diagnosis: overflow
      - name: loads-the-masked-tiles
        edits: [{replace: "min(first_query + block_queries, n);", with: "n;"}]
        diagnosis: over-budget
        says: must stop at the last
        score: 7
      - name: scores-in-global-memory
        edits:
          - {replace: "float* out, int n) {", with: "float* out, int n, float* all_scores) {"}
          - replace: "const float weight = expf(scores[j] - top);"
            with: |
              if (query < n && start + j < n) all_scores[(blockIdx.y * n + query) * n + start + j] = scores[j];
              const float weight = expf(scores[j] - top);
          - replace: "attention_kernel<<<grid, block_queries>>>(device_q, device_k, device_v, device_out, n);"
            with: |
              float* scores;
              cudaMalloc(&scores, sizeof(float) * heads * n * n);
              attention_kernel<<<grid, block_queries>>>(device_q, device_k, device_v, device_out, n, scores);
              cudaFree(scores);
        diagnosis: over-budget
        says: store only the finished
    right:
      - name: four-lanes-a-query-and-one-key-at-a-time
        blocks:
          - |
            __shared__ float4 tiles[2][32][16];
            const int query = blockIdx.y * 64 + threadIdx.x / 4, part = threadIdx.x % 4;
            const size_t head = size_t(blockIdx.x) * n * 64;
            float mine[16], sums[16] = {}, top = -1e30f, total = 0;
            for (int i = 0; i < 16; ++i) mine[i] = q[head + min(query, n - 1) * 64 + 4 * i + part] * 0.125f;
            for (int start = 0; start < min(n, int(blockIdx.y + 1) * 64); start += 32) {
              const int keys = min(32, n - start);
              __syncthreads();
              for (int i = threadIdx.x; i < keys * 16; i += 256) {
                tiles[0][i / 16][i % 16] = reinterpret_cast<const float4*>(k + head)[start * 16 + i];
                tiles[1][i / 16][i % 16] = reinterpret_cast<const float4*>(v + head)[start * 16 + i];
              }
              __syncthreads();
              for (int j = 0; j < keys; ++j) {
                float score = 0;
                for (int i = 0; i < 16; ++i) score += mine[i] * reinterpret_cast<float*>(tiles[0][j])[4 * i + part];
                score += __shfl_xor_sync(~0u, score, 1);
                score += __shfl_xor_sync(~0u, score, 2);
                if (start + j > query) continue;
                const float factor = __expf(fminf(top - score, 0)), weight = __expf(fminf(score - top, 0));
                top = fmaxf(top, score);
                total = total * factor + weight;
                for (int i = 0; i < 16; ++i) {
                  sums[i] = sums[i] * factor + weight * reinterpret_cast<float*>(tiles[1][j])[4 * i + part];
                }
              }
            }
            for (int i = 0; i < 16 && query < n; ++i) out[head + query * 64 + 4 * i + part] = sums[i] / total;
          - |
            if (heads * n == 0) return;
            attention_kernel<<<dim3(heads, (n + 63) / 64), 256>>>(device_q, device_k, device_v, device_out, n);
    harmless:
      - {line: "start <= end; start", reason: The extra tile is masked for every query.}
      - line: "i <= head_size; ++i) own_q[i]"
        reason: The compiler removes the store past the end of this array in registers, and with it the load.
      - line: "i <= head_size; ++i) sums[i]"
        reason: The compiler removes the update past the end of this array in registers.

  kv-cache:
    main: {arguments: []}
    wrong:
      - name: own-token-left-out
        edits: [{replace: "row <= position;", with: "row < position;"}]
        diagnosis: stale-cache
        says: its own key and value
      - name: new-value-not-stored
        edits: [{replace: "v_cache[position * head_size + tid] = v[head * head_size + tid];", with: ""}]
        diagnosis: stale-cache
        says: is unchanged
      - name: whole-cache
        edits: [{replace: "row <= position;", with: "row < capacity;"}]
        diagnosis: stale-cache
        says: garbage
      - name: warps-merged-without-factors
        edits: [{replace: "expf(tops[part] - all_top)", with: "1.0f"}]
        diagnosis: no-rescaling
        says: each warp
      - name: one-warp-has-all-the-rows
        edits:
          - replace: "int row = warp; row <= position; row += warps"
            with: "int row = 0; warp == 0 && row <= position; ++row"
        diagnosis: over-budget
        says: 8 or more warps
        score: 7
    right:
      - name: scores-in-shared-memory-and-eight-warps
        blocks:
          - |
            extern __shared__ float scores[];
            __shared__ float parts[4][64];
            const int tid = threadIdx.x, lane = tid % 32, column = tid % 64, token = blockIdx.x * 64;
            float *keys = k_cache + size_t(token) * capacity, *values = v_cache + size_t(token) * capacity;
            if (tid < 64) keys[position * 64 + tid] = k[token + tid], values[position * 64 + tid] = v[token + tid];
            __syncthreads();
            const float2 mine = reinterpret_cast<const float2*>(q + token)[lane];
            for (int row = tid / 32; row <= position; row += 8) {
              const float2 key = reinterpret_cast<const float2*>(keys)[row * 32 + lane];
              float dot = mine.x * key.x + mine.y * key.y;
              for (int reach = 16; reach > 0; reach /= 2) dot += __shfl_down_sync(~0u, dot, reach);
              if (lane == 0) scores[row] = dot / 8;
            }
            __syncthreads();
            float top = -INFINITY, total = 0, sum = 0;
            for (int row = lane; row <= position; row += 32) top = fmaxf(top, scores[row]);
            for (int reach = 16; reach > 0; reach /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, reach));
            for (int row = lane; row <= position; row += 32) total += expf(scores[row] - top);
            for (int reach = 16; reach > 0; reach /= 2) total += __shfl_xor_sync(~0u, total, reach);
            for (int row = tid / 64; row <= position; row += 4) sum += expf(scores[row] - top) * values[row * 64 + column];
            parts[tid / 64][column] = sum / total;
            __syncthreads();
            if (tid < 64) out[token + tid] = parts[0][tid] + parts[1][tid] + parts[2][tid] + parts[3][tid];
          - |
            const int bytes = (position + 1) * sizeof(float);
            cudaFuncSetAttribute(decode_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
            decode_kernel<<<heads, 256, bytes>>>(device_q, device_k, device_v, device_k_cache, device_v_cache, device_out,
                                                 capacity, position);

  fast-attention:
    main: {arguments: ["1", "70"]}
    wrong:
      - name: no-scale
        edits: [{replace: "1.44269504f / 8;", with: "1.44269504f;"}]
        diagnosis: no-scale
      - name: next-key-seen
        edits: [{replace: "i / 2 * 8 > limit", with: "i / 2 * 8 > limit + 1"}]
        diagnosis: mask-off-by-one
      - name: maximum-of-the-first-tile-only
        edits: [{replace: "added.x + added.y > 32768.0f", with: "false"}]
        diagnosis: overflow
      - name: sums-not-rescaled
        edits:
          - {replace: "part[2 * row] *= factor;", with: ""}
          - {replace: "part[2 * row + 1] *= factor;", with: ""}
        diagnosis: no-rescaling
      - name: stores-rows-past-the-end
        edits: [{replace: "if (query >= n) continue;", with: ""}]
        diagnosis: out-of-bounds
      - name: totals-of-the-four-lanes-not-added
        file: ../../solutions/23-attention/fast-attention/2-mma.cu
        edits: [{replace: "total[row] += __shfl_xor_sync(0xffffffff, total[row], reach);", with: "{}"}]
        diagnosis: wrong-total
      - name: matrices-of-v-paired-as-those-of-k
        file: ../../solutions/23-attention/fast-attention/2-mma.cu
        edits:
          - {replace: "values[0], values[1]);", with: "values[0], values[2]);"}
          - {replace: "values[2], values[3]);", with: "values[1], values[3]);"}
        diagnosis: wrong-columns
      - name: rows-of-v-in-the-wrong-order
        file: ../../solutions/23-attention/fast-attention/2-mma.cu
        edits: [{replace: "v_tile[16 * j + lane % 16]", with: "v_tile[16 * j + (lane + 8) % 16]"}]
        diagnosis: wrong-keys
      - name: halves-of-a-key-swapped
        file: ../../solutions/23-attention/fast-attention/2-mma.cu
        edits: [{replace: "keys[0], keys[1]);", with: "keys[1], keys[0]);"}]
        diagnosis: wrong-scores
      - name: the-maximum-can-fall
        file: ../../solutions/23-attention/fast-attention/3-lean-softmax.cu
        edits: [{replace: "fmaxf(top[row], own_maximum(row))", with: "fmaxf(-1e30f, own_maximum(row))"}]
        diagnosis: overflow
        says: never let it fall
    right:
      - {name: rung-1, file: ../../solutions/23-attention/fast-attention/1-cuda-cores.cu}
      - {name: rung-2, file: ../../solutions/23-attention/fast-attention/2-mma.cu}
      - {name: rung-3, file: ../../solutions/23-attention/fast-attention/3-lean-softmax.cu}
      - {name: rung-4, file: ../../solutions/23-attention/fast-attention/4-wgmma.cu}
      - {name: older-cards, edits: [{replace: "hopper::is_compiled(sm90::wgmma_kernel)", with: "false"}]}
    harmless:
      - {line: "j <= keys / 8", reason: &register-overrun "The extra turn would index past an array in registers, so the compiler leaves it out."}
      - {line: "i <= 4", reason: *register-overrun}
      - {line: "top[0] + 8", reason: &either-limit A weight of exactly this size fits either way.}
      - {line: "32768.0f", reason: *either-limit}
      - {line: "reach <= 1 + 2", reason: "reach goes from 2 to 4, so the loop makes the same turns."}
      - {line: "end <= 1 + 0", reason: end is a multiple of 64.}
      - {line: "row <= tile_keys", reason: &older-cards "This kernel runs only below compute capability 9.0, and the task is graded on an H100."}
      - {line: "part <= parts", reason: *older-cards}
      - {line: "c <= head_size /", reason: *older-cards}
      - {line: "j <= tile_keys /", reason: *older-cards}
      - {line: "int tile = last_tile", reason: *older-cards}
      - {line: "this tile must be complete", reason: *older-cards}
      - {line: "fetch(tile - 1)", reason: *older-cards}
      - {line: "last_key <=", reason: *older-cards}
    unfit:
      - {kind: never set, line: "row < tile_keys", reason: *older-cards}
      - {kind: never set, line: "part < parts", reason: *older-cards}
      - {kind: never set, line: "i < 4; ++i) {", reason: *older-cards}
      - {kind: never set, line: "c < head_size /", reason: *older-cards}
      - {kind: never set, line: "j < tile_keys /", reason: *older-cards}
      - {kind: a barrier inside the if, line: this tile must be complete, reason: *older-cards}

  gpt2:
    wrong:
      - name: one-thread-for-each-row
        edits:
          - replace: "blockIdx.x * rows_per_block + threadIdx.x / warp_size, lane = threadIdx.x % warp_size;"
            with: "blockIdx.x * blockDim.x + threadIdx.x;"
          - {replace: "int i = lane; i < weights.columns / 4; i += warp_size", with: "int i = 0; i < weights.columns / 4; ++i"}
          - {replace: "  sum = warp_sum(sum);\n  if (lane != 0) return;\n", with: ""}
        diagnosis: over-budget
        says: not coalesced
      - name: no-scale
        edits: [{replace: "warp_sum(part) / sqrtf(head_size)", with: "warp_sum(part)"}]
        diagnosis: no-scale
      - name: stale-cache
        edits:
          - {replace: "  keys[position * width + own] = qkv[width + own];\n", with: ""}
          - {replace: "  values[position * width + own] = qkv[2 * width + own];\n", with: ""}
        diagnosis: stale-cache
      - name: missing-residual
        edits: [{replace: "hidden, x, Epilogue::add", with: "hidden, x, Epilogue::store"}]
        diagnosis: missing-residual
        says: around the MLP
      - name: caches-of-the-layers-overlap
        edits: [{replace: "cache + index * 2 *", with: "cache + index *"}]
        diagnosis: wrong-answer
        says: the keys of layer i
      - name: positions-from-one
        edits:
          - {replace: "text[position], position,", with: "text[position], position + 1,"}
          - replace: "std::vector<int> text = prompt;"
            with: "std::vector<int> text = prompt; cudaMemset(cache.data(), 0, cache_floats(config) * sizeof(float));"
        diagnosis: wrong-position
    right:
      - name: a-block-for-each-row-and-an-online-softmax
        blocks:
          - ~
          - ~
          - ~
          - ~
          - |
            __global__ void row_kernel(const float4* matrix, const float* bias, const float4* x, float* y, int quads, Epilogue then) {
              float sum = 0;
              for (int i = threadIdx.x; i < quads; i += blockDim.x) {
                const float4 a = matrix[blockIdx.x * quads + i], b = x[i];
                sum = fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
              }
              sum = block_sum(sum) + (bias ? bias[blockIdx.x] : 0);
              if (threadIdx.x == 0) y[blockIdx.x] = then == Epilogue::add ? y[blockIdx.x] + sum : then == Epilogue::gelu ? gelu(sum) : sum;
            }
          - >-
            row_kernel<<<weights.rows, 64>>>((const float4*)weights.matrix, weights.bias, (const float4*)x, y,
            weights.columns / 4, epilogue);
          - |
            __global__ void head_kernel(const float* query, const float* keys, const float* values, int length, float* y, int width) {
              const int i = blockIdx.x * head_size + threadIdx.x;
              float top = -INFINITY, total = 0, sum = 0;
              for (int p = 0; p < length; ++p) {
                const float score = block_sum(query[i] * keys[p * width + i]) / 8, higher = fmaxf(top, score);
                total = total * __expf(top - higher) + __expf(score - higher);
                sum = sum * __expf(top - higher) + __expf(score - higher) * values[p * width + i];
                top = higher;
              }
              y[i] = sum / total;
            }
          - |
            CUDA_CHECK(cudaMemcpy(keys + position * width, qkv + width, width * sizeof(float), cudaMemcpyDeviceToDevice));
            CUDA_CHECK(cudaMemcpy(values + position * width, qkv + 2 * width, width * sizeof(float), cudaMemcpyDeviceToDevice));
            head_kernel<<<width / head_size, head_size>>>(qkv, keys, values, position + 1, y, width);
          - ~
          - ~
          - ~
          - ~

  fast-generation:
    wrong:
      - name: no-scale
        edits: [{replace: "element *= 0.125f;", with: "element *= 1.0f;"}]
        diagnosis: no-scale
      - name: one-cache-for-all-layers
        edits: [{replace: "workspace.caches + index * config.heads() * config.context", with: "workspace.caches"}]
        diagnosis: shared-cache
      - name: float-bits-compared-as-integers
        edits:
          - {replace: "bits >> 31 ? ~bits : bits | 1U << 31", with: "bits ^ 1U << 31"}
          - {replace: "bits >> 31 ? bits & ~(1U << 31) : ~bits", with: "bits ^ 1U << 31"}
        diagnosis: wrong-token
      - name: vector-loaded-before-the-wait
        file: ../../solutions/23-attention/fast-generation/4-dependent-launch.cu
        edits:
          - replace: "  wait_for_previous_kernel();\n  normalize(load_quad(x, width), norm_weights, width, inbox);"
            with: "  normalize(load_quad(x, width), norm_weights, width, inbox);\n  wait_for_previous_kernel();"
        diagnosis: missing-sync
      - name: messages-of-an-earlier-call
        edits: [{replace: "CUDA_CHECK(cudaMemsetAsync(device_workspace, 0, Workspace::message_bytes(config)));", with: ""}]
        diagnosis: second-call
      - name: messages-cleared-in-the-first-call-only
        edits: [{replace: "CUDA_CHECK(cudaMemsetAsync(", with: "static int calls = 0;\n  if (calls++ == 0) CUDA_CHECK(cudaMemsetAsync("}]
        diagnosis: second-call
      - name: no-tags
        edits: [{replace: "tag(position % tag_bits + 1)", with: "tag(1)"}]
        diagnosis: wrong-answer
        says: If you use tags
      - name: a-part-of-the-vocabulary-skipped
        edits: [{replace: "index += gridDim.x * warps", with: "index += 2 * gridDim.x * warps"}]
        diagnosis: wrong-token
      - name: tag-of-more-than-8-bits
        edits: [{replace: "tag(position % tag_bits + 1)", with: "tag(position + 1)"}]
        diagnosis: endless-loop
      - name: idle-blocks-left-behind-in-the-prompt
        edits:
          - {replace: "{multiprocessors, config.width / 4, threads}", with: "{multiprocessors, threads}"}
          - {replace: "best = pass.grid_max(best,", with: "__syncthreads();\n    if (is_new) best = pass.grid_max(best,"}
        diagnosis: endless-loop
        says: Any block can be slow
      - name: own-choice-in-place-of-the-prompt
        edits:
          - {replace: "if (is_new) {", with: "{"}
          - {replace: "is_new ? token_of(best) : tokens[next]", with: "token_of(best)"}
        diagnosis: prompt-ignored
    right:
      - {name: rung-1, file: ../../solutions/23-attention/fast-generation/1-launch-per-step.cu}
      - {name: rung-2, file: ../../solutions/23-attention/fast-generation/2-fused-kernels.cu}
      - {name: rung-3, file: ../../solutions/23-attention/fast-generation/3-graph.cu}
      - {name: rung-4, file: ../../solutions/23-attention/fast-generation/4-dependent-launch.cu}
    harmless:
      - {line: "g <= groups", reason: *register-overrun}
      - {line: "i <= 4; ++i) pieces", reason: *register-overrun}
      - {line: "i <= Batch::entries", reason: *register-overrun}
      - {line: "j <= 8", reason: *register-overrun}
      - {line: "i <= each", reason: *register-overrun}
      - {line: "<= width) squares", reason: It adds the squared mean a few times. That is within the tolerance.}
      - {line: "<= end) new_top", reason: A softmax is the same with a larger maximum.}
      - {line: "first <= position", reason: The extra batch is empty.}
      - {line: "bit <= 32", reason: The extra shuffle returns the lane's own value.}
      - {line: "quad <= quads", reason: It fills a place of the inbox that is never read.}
      - {line: "4 * threadIdx.x <= width", reason: It fills a place of the inbox that is never read.}
      - {line: "threadIdx.x <= head_size", reason: It can set one element to 0. That is within the tolerance.}
      - {line: "lane() <= 4", reason: Lane 4 sends the same value to the same place as lane 0.}
    unfit:
      - {kind: a stride that skips elements, line: "head += gridDim.x", reason: The card has more blocks than there are heads.}
