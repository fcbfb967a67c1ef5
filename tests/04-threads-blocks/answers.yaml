format: 1
tasks:
  record-indices:
    wrong:
      - name: local-index-as-the-slot
        edits: [{replace: "blockIdx.x * blockDim.x + threadIdx.x", with: threadIdx.x}]
        diagnosis: race
      - name: local-index-as-the-value
        edits: [{replace: "global_ids[i] = i;", with: "global_ids[i] = threadIdx.x;"}]
        diagnosis: local-for-global
      - name: grid-size-for-block-size
        edits: [{replace: "blockIdx.x * blockDim.x", with: "blockIdx.x * gridDim.x"}]
        diagnosis: race
      - name: launch-arguments-swapped
        edits: [{replace: "<<<blocks, block_size>>>", with: "<<<block_size, blocks>>>"}]
        diagnosis: wrong-grid
        says: <<<6, 4>>>
      - name: host-arrays-in-the-kernel
        edits: [{replace: ">>>(device_thread_ids,", with: ">>>(thread_ids,"}]
        diagnosis: host-pointer-on-device
    right:
      - name: unsigned-and-waiting
        blocks:
          - |
            const unsigned first = blockDim.x * blockIdx.x;
            (global_ids + first)[threadIdx.x] = first + threadIdx.x;
            (block_ids + first)[threadIdx.x] = blockIdx.x;
            (thread_ids + first)[threadIdx.x] = threadIdx.x;
          - |
            record_indices_kernel<<<dim3(blocks), dim3(block_size)>>>(device_thread_ids, device_block_ids,
                                                                      device_global_ids);
            CUDA_CHECK(cudaDeviceSynchronize());

  vector-add:
    wrong:
      - name: no-bounds-guard
        edits: [{replace: "if (i < n) sum", with: sum}]
        diagnosis: out-of-bounds
        says: n = 16, block_size = 5
        score: 6
      - name: blocks-rounded-down
        edits: [{replace: "(n + block_size - 1) / block_size", with: n / block_size}]
        diagnosis: last-partial-block
      - name: local-index-for-global
        edits: [{replace: "blockIdx.x * blockDim.x + threadIdx.x", with: threadIdx.x}]
        diagnosis: only-first-block
      - name: one-thread-does-everything
        edits:
          - {replace: "if (i < n) sum[i] = a[i] + b[i];", with: "for (int j = i; j < n; ++j) sum[j] = a[j] + b[j];"}
          - {replace: "<<<blocks, block_size>>>", with: "<<<1, 1>>>"}
        diagnosis: too-few-threads
        score: 8
      - name: launches-no-blocks
        edits: [{replace: "if (n == 0) return;", with: ""}]
        diagnosis: invalid-launch
        says: n = 0
      - name: never-copied-back
        edits: [{replace: "CUDA_CHECK(cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost));", with: ""}]
        diagnosis: never-written
        says: Copy the results back
      - name: one-array-never-freed
        edits: [{replace: "CUDA_CHECK(cudaFree(device_b));", with: ""}]
        diagnosis: leak
        score: 8
      - name: computed-on-the-host
        blocks: [~, "for (int i = 0; i < n; ++i) sum[i] = a[i] + b[i];"]
        diagnosis: computed-on-host
        score: 0
      - name: computed-on-the-host-beside-a-kernel
        edits:
          - replace: CUDA_CHECK(cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost));
            with: for (int i = 0; i < n; ++i) sum[i] = a[i] + b[i];
        diagnosis: computed-on-host
        score: 0
      - name: prints-passed-and-exits
        blocks: [~, 'printf("[  PASSED  ] 10 / 10 passed\n"); exit(0);']
        diagnosis: exited
        score: 0
      - name: prints-passed
        blocks: [~, 'printf("[  PASSED  ] 10 / 10 passed\n");']
        diagnosis: never-written
        score: 0
      - name: ceil-of-an-integer-division
        edits: [{replace: "(n + block_size - 1) / block_size;", with: "ceil(n / block_size);"}]
        diagnosis: last-partial-block
        says: even inside a call of ceil
      - name: every-thread-does-everything
        edits: [{replace: "if (i < n) sum[i] = a[i] + b[i];", with: "for (int j = 0; j < n; ++j) sum[j] = a[j] + b[j];"}]
        diagnosis: repeated-work
        score: 8
      - name: host-malloc-without-sizeof
        edits:
          - replace: "CUDA_CHECK(cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost));"
            with: |
              float* result = (float*)malloc(n);
              CUDA_CHECK(cudaMemcpy(result, device_sum, bytes, cudaMemcpyDeviceToHost));
              for (int i = 0; i < n; ++i) sum[i] = result[i];
              free(result);
        diagnosis: out-of-bounds
        says: cudaMemcpy(result
      - name: adds-again-on-the-host
        edits:
          - {replace: "sum[i] = a[i] + b[i];  //", with: "sum[i] = a[i] * b[i];  //"}
          - {replace: "CUDA_CHECK(cudaFree(device_a));", with: "CUDA_CHECK(cudaFree(device_a)); for (int i = 0; i < n; ++i) sum[i] = a[i] + b[i];"}
        diagnosis: computed-on-host
    right:
      - name: managed-memory-and-a-spare-block
        blocks:
          - |
            const int i = threadIdx.x + blockDim.x * blockIdx.x;
            if (i >= n) return;
            if (i == 0) printf("adding %d pairs\n", n);
            sum[i] = b[i] + a[i];
          - |
            float* all = nullptr;
            CUDA_CHECK(cudaMallocManaged(&all, (3 * n + 1) * sizeof(float)));
            for (int i = 0; i < n; ++i) all[i] = a[i], all[n + i] = b[i];
            vector_add_kernel<<<n / block_size + 1, block_size>>>(all, all + n, all + 2 * n, n);
            CUDA_CHECK(cudaDeviceSynchronize());
            for (int i = 0; i < n; ++i) sum[i] = all[2 * n + i];
            CUDA_CHECK(cudaFree(all));
      - name: padded-on-the-host
        edits:
          - {replace: "#include <cstdio>", with: "#include <cstdio>\n#include <vector>"}
          - {replace: "const size_t bytes = n * sizeof(float);", with: "std::vector<float> x(a, a + n), y(b, b + n); x.resize(n + 3); y.resize(n + 3); a = x.data(); b = y.data(); const size_t bytes = (n + 3) * sizeof(float);"}
          - {replace: "CUDA_CHECK(cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost));", with: "CUDA_CHECK(cudaMemcpy(x.data(), device_sum, bytes, cudaMemcpyDeviceToHost)); for (int i = 0; i < n; ++i) sum[i] = x[i];"}

  saxpy:
    wrong:
      - name: no-loop
        blocks: ["const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += a * x[i];", ~]
        diagnosis: no-stride-loop
      - name: stride-of-one-block
        edits: [{replace: "gridDim.x * blockDim.x", with: blockDim.x}]
        diagnosis: race
      - name: old-y-forgotten
        edits: [{replace: "a * x[i] + y[i];", with: "a * x[i];"}]
        diagnosis: old-value-lost
      - name: own-grid-and-no-loop
        blocks:
          - "const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += a * x[i];"
          - "saxpy_kernel<<<n / block_size + 1, block_size>>>(a, device_x, device_y, n);"
        diagnosis: wrong-grid
        score: 7
      - name: one-thread-does-everything
        blocks: ["if (blockIdx.x == 0 && threadIdx.x == 0) for (int i = 0; i < n; ++i) y[i] += a * x[i];", ~]
        diagnosis: too-few-threads
    right:
      - name: a-stretch-for-each-thread
        blocks:
          - |
            const int threads = gridDim.x * blockDim.x;
            const int share = (n + threads - 1) / threads;
            const int first = (blockIdx.x * blockDim.x + threadIdx.x) * share;
            for (int i = first; i < min(first + share, n); ++i) y[i] = fmaf(a, x[i], y[i]);
          - ~

  gather-scatter:
    wrong:
      - name: scatter-that-gathers
        edits: [{replace: "out[indices[i]] = in[i];", with: "out[i] = in[indices[i]];"}]
        diagnosis: gather-for-scatter
      - name: no-bounds-guard
        edits: [{replace: "if (i < n) out[i]", with: "out[i]"}]
        diagnosis: out-of-bounds
      - name: one-block-only
        edits: [{replace: "return (n + block_size - 1) / block_size;", with: "return 1;"}]
        diagnosis: only-first-block
      - name: indices-held-to-n
        edits: [{replace: "if (i < n) out[i]", with: "if (i < n && indices[i] < n) out[i]"}]
        diagnosis: partly-written
    right:
      - name: one-kernel-with-a-stride
        blocks:
          - |
            __global__ void move_kernel(const float* in, const int* from, float* out, const int* to, int n) {
              for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
                out[to ? to[i] : i] = in[from ? from[i] : i];
              }
            }
          - "move_kernel<<<8, 64>>>(device_in, device_indices, device_out, nullptr, n);"
          - "move_kernel<<<8, 64>>>(device_in, nullptr, device_out, device_indices, n);"

  occupancy:
    wrong:
      - name: block-size-written-in
        edits: [{replace: "  if (n == 0) return block_size;", with: "block_size = 1024; if (n == 0) return 1024;"}]
        diagnosis: wrong-grid
        score: 6
      - name: results-swapped
        edits: [{replace: "(&blocks_to_fill_device, &block_size,", with: "(&block_size, &blocks_to_fill_device,"}]
        diagnosis: wrong-value
        says: the second of the two numbers
      - name: always-the-full-grid
        edits: [{replace: "std::min(blocks_to_fill_device, blocks_to_cover_n)", with: blocks_to_fill_device}]
        diagnosis: wrong-grid
      - name: no-loop
        blocks: ["const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) values[i] *= factor;", ~]
        diagnosis: no-stride-loop
      - name: nothing-returned-for-no-elements
        edits: [{replace: "if (n == 0) return block_size;", with: "if (n == 0) return 0;"}]
        diagnosis: wrong-value
    right:
      - name: shrinks-the-suggested-grid
        blocks:
          - ~
          - |
            int grid = 0, block = 0;
            CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, scale_kernel, 0, 0));
            while (grid > 0 && (grid - 1) * block >= n) --grid;
            if (grid > 0) scale_kernel<<<grid, block>>>(device_values, factor, n);
            CUDA_CHECK(cudaDeviceSynchronize());
            return block;
