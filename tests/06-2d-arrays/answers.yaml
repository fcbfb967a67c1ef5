format: 1
tasks:
  matrix-add:
    wrong:
      - name: height-for-width
        edits: [{replace: "row * width + column", with: "row * height + column"}]
        diagnosis: width-for-height
      - name: one-block-only
        edits: [{replace: "<<<grid, block>>>", with: "<<<1, block>>>"}]
        diagnosis: only-first-block
      - name: guards-the-row-alone
        edits: [{replace: "column >= width || row >= height", with: "row >= height"}]
        diagnosis: out-of-bounds
      - name: one-block-as-large-as-the-matrix
        edits: [{replace: "<<<grid, block>>>", with: "<<<1, dim3(width, height)>>>"}]
        diagnosis: invalid-launch
      - name: flat-launch
        edits:
          - {replace: "<<<grid, block>>>", with: "<<<(width * height + 255) / 256, 256>>>"}
          - {replace: "device_sum, width, height);\n  CUDA", with: "device_sum, width * height, 1);\n  CUDA"}
        diagnosis: one-dimensional
        score: 8
      - name: sides-in-a-short
        edits: [{replace: "float* sum, int width, int height", with: "float* sum, short width, short height"}]
        diagnosis: never-written
        says: width = 32768
    right:
      - name: a-row-of-blocks-for-each-row
        blocks:
          - |
            const int x = blockIdx.x * blockDim.x + threadIdx.x;
            const size_t start = static_cast<size_t>(blockIdx.y) * width;
            if (x < width) sum[start + x] = b[start + x] + a[start + x];
          - |
            if (height == 0) return;
            matrix_add_kernel<<<dim3(width / 100 + 1, height), 100>>>(device_a, device_b, device_sum, width, height);

  neighbour-sum:
    wrong:
      - name: updated-in-place
        edits: [{replace: ">>>(device_before, device_cells", with: ">>>(device_cells, device_cells"}]
        diagnosis: race
      - name: width-and-height-swapped
        edits:
          - {replace: "device_before, device_cells, width, height", with: "device_before, device_cells, height, width"}
        diagnosis: width-for-height
      - name: borders-not-left-out
        edits: [{replace: "row > 0 && row < height - 1", with: "row < height"}]
        diagnosis: out-of-bounds
      - name: own-value-added
        edits: [{replace: "left + right;", with: "left + right + before[index_of(row, column, width)];"}]
        diagnosis: own-value-added
      - name: copies-back-a-matrix-with-no-border
        edits:
          - {replace: ">>>(device_before, device_cells", with: ">>>(device_cells, device_before"}
          - {replace: "CUDA_CHECK(cudaMemcpy(device_before, device_cells, bytes, cudaMemcpyDeviceToDevice));", with: ""}
          - replace: "CUDA_CHECK(cudaFree(device_before));"
            with: "cudaMemcpy(device_cells, device_before, bytes, cudaMemcpyDeviceToDevice); cudaFree(device_before);"
        diagnosis: borders-lost
      - name: x-on-the-row
        edits:
          - {replace: "column = blockIdx.x * blockDim.x + threadIdx.x", with: "column = blockIdx.x * 16 + threadIdx.y"}
          - {replace: "row = blockIdx.y * blockDim.y + threadIdx.y", with: "row = blockIdx.y * 16 + threadIdx.x"}
        diagnosis: over-budget
        score: 8
    right:
      - name: writes-a-new-matrix-and-copies-it-back
        blocks:
          - ~
          - |
            const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            if (x >= width || y >= height) return;
            const int i = index_of(y, x, width);
            if (x == 0 || y == 0 || x == width - 1 || y == height - 1) after[i] = before[i];
            else after[i] = before[i - 1] + before[i + 1] + before[i - width] + before[i + width];
          - |
            const size_t bytes = sizeof(int) * width * height;
            if (bytes == 0) return;
            int* after;
            cudaMalloc(&after, bytes);
            neighbour_sum_kernel<<<dim3(width / 10 + 1, height / 10 + 1), dim3(10, 10)>>>(device_cells, after, width,
                                                                                          height);
            cudaMemcpy(device_cells, after, bytes, cudaMemcpyDeviceToDevice);
            cudaFree(after);

  coalesce:
    wrong:
      - name: launches-the-strided-kernel
        edits: [{replace: "coalesced_kernel<<<grid, block>>>", with: "strided_kernel<<<(height + 63) / 64, 64>>>"}]
        diagnosis: over-budget
        says: sectors
        score: 5
      - name: blocks-one-thread-wide
        edits: [{replace: "block(32, 8)", with: "block(1, 256)"}]
        diagnosis: over-budget
      - name: weight-by-row
        edits: [{replace: "in[i] * weights[column]", with: "in[i] * weights[row]"}]
        diagnosis: weight-by-row
    right:
      - name: a-thread-per-column
        blocks:
          - |
            const int x = blockIdx.x * blockDim.x + threadIdx.x;
            if (x >= width) return;
            for (int y = 0; y < height; ++y) out[y * width + x] = weights[x] * in[y * width + x];
          - "coalesced_kernel<<<width / 64 + 1, 64>>>(device_in, device_weights, device_out, width, height);"

  pitched-rows:
    wrong:
      - name: pitch-as-elements
        edits: [{replace: "reinterpret_cast<char*>(out) + row * out_pitch", with: "(char*)(out + row * out_pitch)"}]
        diagnosis: out-of-bounds
      - name: width-in-elements
        edits: [{replace: "device_out, out_pitch, row_bytes,", with: "device_out, out_pitch, width,"}]
        diagnosis: width-in-elements
      - name: rows-found-by-the-width
        edits: [{replace: "(height - 1 - row) * in_pitch", with: "(height - 1 - row) * width * sizeof(float)"}]
        diagnosis: wrong-pitch
      - name: pitch-asked-for-and-ignored
        edits:
          - replace: "CUDA_CHECK(cudaMemcpy2D(device_in,"
            with: "in_pitch = out_pitch = row_bytes; CUDA_CHECK(cudaMemcpy2D(device_in,"
        diagnosis: over-budget
        score: 6
    right:
      - name: pitch-in-floats-and-square-blocks
        blocks:
          - |
            const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            if (x < width && y < height) out[(height - 1 - y) * (out_pitch / 4) + x] = in[y * (in_pitch / 4) + x];
          - ~
        edits: [{replace: "block(32, 8)", with: "block(16, 16)"}]
    harmless:
      - line: "column > width"
        reason: A block that overhangs a row always has padding there, so the extra thread copies padding to padding.
