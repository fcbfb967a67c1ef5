format: 1
title: Attention
needs: ["13", "21"]
shares_number: true
reading:
  no-scale: what-attention-computes
  no-mask: the-causal-mask
  mask-off-by-one: the-causal-mask

tasks:
  - name: three-kernels
    title: Attention in three kernels
    read: attention-in-three-kernels
    minutes: 60
    files: [demo.hpp]
    functions:
      - void compute_scores(const float* device_q, const float* device_k, float* device_scores, int heads, int n, int d)
      - void softmax_rows(float* device_scores, int heads, int n)
      - >-
        void mix_values(const float* device_weights, const float* device_v, float* device_out, int heads, int n, int d)
    points: {ordinary: 4, edge: 2, clean: 1, technique: 3}
    hints:
      - >-
        You have written all three kernels before: 13/shared-tiles, the safe softmax of lab 21, and
        13/thread-per-element. What changes when the second matrix of a product is stored with one key in each row?
      - >-
        Use blockIdx.z for the head in both products. Thread (x, y) computes the score of query y and key x of its tile.
        But it loads column x of row y of both tiles, so the key that it loads is not the key whose score it computes.
      - |-
        k_tile[y][x] = first_key + y < n && start + x < d ? k[(head * n + first_key + y) * d + start + x] : 0.0f;
        After the barrier, for i = 0 to 15:  dot += q_tile[y][i] * k_tile[x][i];
        Store key <= query ? dot / sqrtf(d) : -INFINITY in scores[(head * n + query) * n + key].
        For the softmax, the heads do not matter: there are heads * n rows of n floats.

  - name: flash-attention
    title: FlashAttention
    read: flashattention
    minutes: 75
    files: [demo.hpp]
    functions:
      - >-
        void flash_attention(const float* device_q, const float* device_k, const float* device_v, float* device_out,
        int heads, int n)
    points: {ordinary: 3, edge: 3, clean: 1, technique: 3}
    hints:
      - >-
        First write it with no shared memory: a thread loops over the keys 0 to query, and updates its maximum, its
        total and its 64 sums after each key. When that is right, add the tiles.
      - >-
        A tile is 16 * 64 consecutive floats, so the 64 threads load it with a loop of stride 64. All threads of a block
        must run the same number of steps, because of the barriers. So loop up to the last query of the block, and give
        a key that comes after the thread's own query the score -INFINITY.
      - |-
        for (int start = 0; start < min(first_query + block_queries, n); start += tile_keys) {
          // Load both tiles, with 0 for the rows from n on. Call __syncthreads().
          // Compute the 16 scores, and new_top, the largest of them and of top.
          // Multiply total and all 64 sums by expf(top - new_top). Set top = new_top.
          // For each j: weight = expf(scores[j] - top). Add it to total, and weight * v_tile[j][i] to sums[i].
          // Call __syncthreads().
        }
        If query < n, store sums[i] / total.

  - name: kv-cache
    title: One step of decoding with a KV cache
    read: decoding-with-a-kv-cache
    minutes: 60
    files: [demo.hpp]
    functions:
      - >-
        void decode_step(const float* device_q, const float* device_k, const float* device_v, float* device_k_cache,
        float* device_v_cache, float* device_out, int heads, int capacity, int position)
    points: {ordinary: 3, edge: 3, clean: 1, technique: 3}
    hints:
      - >-
        There is only one query for each head, so the threads must share the keys. Start with one warp for each head.
        Which two columns of each row should a lane load, so that the loads are coalesced?
      - >-
        Lane l keeps columns l and l + 32 of the query and of the sums. Shuffles add up the dot product, so every lane
        knows the score. Then let warp w take the rows w, w + 16, and so on, and merge the 16 results through shared
        memory. Row r of a head starts at (head * capacity + r) * 64.
      - |-
        Threads 0 to 63 store the new key and value in row `position`. Call __syncthreads().
        for (int row = warp; row <= position; row += warps) { /* the score, then the update of flash-attention */ }
        Each warp stores top, total and its 64 sums in shared memory. Call __syncthreads().
        Thread i < 64 finds the largest top. It adds up totals[w] and sums[w][i], each times expf(tops[w] - largest),
        and stores the second sum divided by the first.

  - name: gpt2
    title: GPT-2 from your own kernels
    minutes: 180
    handout: 23-gpt2.md
    read: the-task
    files:
      [block-reduce.cuh, checkpoint.hpp, download.hpp, model.hpp, safetensors.hpp, text-demo.hpp,
       tokenizer.hpp]
    libraries: [yaml-cpp]
    functions:
      - >-
        void embed(const float* token_embedding, const float* position_embedding, int token, int position, float* x,
        int width)
      - void layer_norm(const float* gain, const float* bias, const float* x, float* y, int width)
      - >-
        void linear(const float* matrix, const float* bias, int rows, int columns, const float* x, float* y,
        Epilogue epilogue)
      - void attend(const float* qkv, float* keys, float* values, int position, float* y, int width)
      - int argmax(const float* logits, int n)
      - >-
        void forward(gpt2::Config config, const float* all_weights, int token, int position, float* cache,
        float* scratch, float* logits)
      - std::vector<int> generate(gpt2::Config config, const float* all_weights, const std::vector<int>& prompt, int count)
    points: {ordinary: 10, edge: 4, clean: 2, technique: 4}
    hints:
      - >-
        Write the seven functions in order, and run `check` after each. The message names the first function that is
        wrong. Only the first five need a kernel, and you have written most of those kernels before.
      - >-
        Use one block for layer_norm and for argmax, one warp for each row in linear, and one block for each head in
        attend. In forward, divide `scratch` into separate arrays: x, the normalized x, qkv, the result of attention,
        and the result of `up`. Only embed and the two calls with Epilogue::add write to x.
      - |-
        attend: store the new key and value, call __syncthreads(), and put the scores in __shared__ float scores[1024].
        argmax: each thread finds its own best. A thread whose best equals block_max(best) calls atomicMin with its index.
        forward: the keys of layer i start at cache + i * 2 * config.context * width, and its values follow them.
        generate: call forward for position 0, 1, 2 and so on. From position prompt.size() - 1 on, argmax gives the next token.

  - name: fast-attention
    title: As fast as FlashAttention-2 and cuDNN
    kind: challenge
    minutes: 480
    handout: 23-fast-attention.md
    read: the-ladder
    card: h100
    oldest_card: a100
    files: [demo.hpp]
    functions:
      - >-
        void fast_attention(const half* device_q, const half* device_k, const half* device_v, half* device_out,
        int heads, int n)
    points: {ordinary: 4, edge: 4, clean: 2}
    hints:
      - >-
        Give each warp 16 queries, and compute both products with mma. Which lanes then hold the scores of one query?
        Which layout does mma need for its first operand?
      - >-
        Lane l holds scores of the rows l / 4 and l / 4 + 8, so the maximum of a row needs two shuffles, with
        __shfl_xor_sync by 1 and by 2. The scores of two neighbouring 16 x 8 results, converted to pairs of halves, are
        exactly the first operand of the second product. Load v with load_transposed.
      - |-
        For keys 16 j to 16 j + 15, when s holds the exponentials of the scores:
          a[0] = pack_halves(s[2 * j][0], s[2 * j][1]);
          a[1] = pack_halves(s[2 * j][2], s[2 * j][3]);
          a[2] = pack_halves(s[2 * j + 1][0], s[2 * j + 1][1]);
          a[3] = pack_halves(s[2 * j + 1][2], s[2 * j + 1][3]);
        Then, for columns 16 c to 16 c + 15 of v, with a tile that is a padded array of chunks:
          load_transposed(b, &v_tile[16 * j + lane % 16][2 * c + lane / 16]);
          mma(sums[2 * c], a, b[0], b[1]);
          mma(sums[2 * c + 1], a, b[2], b[3]);

  - name: fast-generation
    title: Thousands of tokens a second
    kind: challenge
    minutes: 360
    handout: 23-fast-generation.md
    read: the-ladder
    card: h100
    oldest_card: gtx1080
    files:
      [block-reduce.cuh, checkpoint.hpp, download.hpp, generation-demo.hpp, model.hpp, safetensors.hpp,
       text-demo.hpp, tokenizer.hpp]
    libraries: [yaml-cpp]
    functions:
      - size_t fast_generate_workspace(gpt2::Config config)
      - >-
        void fast_generate(gpt2::Config config, const __half* device_weights, int* device_tokens, int prompt_length,
        int count, float* device_logits, void* device_workspace)
      - >-
        void fast_generate_after_another_text(gpt2::Config config, const __half* device_weights, int* device_tokens,
        int prompt_length, int count, float* device_logits, void* device_workspace)
    points: {ordinary: 4, edge: 4, clean: 2}
    hints:
      - >-
        Count the launches for one token, and the times that the host waits for the device. Compare their cost with the
        time that the memory needs to deliver the weights.
      - >-
        A layer needs only five kernels, if each block computes the layer norm for itself. Keep the position and the
        token in device memory. Then every token needs the same launches, and you can capture them as a graph.
      - |-
        The weights do not depend on the previous kernel, so load them into registers before you wait for it:
          // Load this warp's rows as uint4s.
          cudaGridDependencySynchronize();
          cudaTriggerProgrammaticLaunchCompletion();
          // Load x, multiply, and store.
        Put both calls inside #if __CUDA_ARCH__ >= 900. In a persistent kernel, load the rows before grid.sync().
