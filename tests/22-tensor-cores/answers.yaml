format: 1
tasks:
  wmma-tile:
    wrong:
      - name: b-row-major
        edits: [{replace: "half, wmma::col_major>", with: "half, wmma::row_major>"}]
        diagnosis: wrong-layout
        says: col_major
      - name: leading-dimension-16
        edits: [{replace: "a + start, k)", with: "a + start, 16)"}, {replace: "b + start, k)", with: "b + start, 16)"}]
        diagnosis: wrong-layout
        says: leading dimension 16
      - name: one-thread-stores
        edits: [{replace: "  wmma::store_matrix_sync(", with: "  if (threadIdx.x == 0) wmma::store_matrix_sync("}]
        diagnosis: barrier-divergence
      - name: half-accumulator
        edits:
          - {replace: "16, 16, 16, float> sums;", with: "16, 16, 16, half> sums;"}
          - replace: "  wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);"
            with: |
              __shared__ alignas(32) half tile[256];
              wmma::store_matrix_sync(tile, sums, 16, wmma::mem_row_major);
              __syncwarp();
              for (int i = threadIdx.x; i < 256; i += 32) c[i] = tile[i];
        diagnosis: sums-in-half
      - name: a-thread-for-each-element
        edits: [{replace: "<<<1, 32>>>", with: "<<<1, 256>>>"}]
        diagnosis: over-budget
        says: more than once
      - name: no-tensor-cores
        blocks:
          - |
            for (int cell = threadIdx.x; cell < 256; cell += 32) {
              float sum = 0;
              for (int i = 0; i < k; ++i) sum += __half2float(a[cell / 16 * k + i]) * __half2float(b[cell % 16 * k + i]);
              c[cell] = sum;
            }
          - ~
        diagnosis: technique-missing
        score: 6
    right:
      - name: the-transposed-product
        blocks:
          - |
            wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
            wmma::fragment<wmma::accumulator, 16, 16, 16, float> total;
            for (float& value : total.x) value = 0;
            for (int i = k - 16; i >= 0; i -= 16) {
              load_matrix_sync(left, b + i, k);
              load_matrix_sync(right, a + i, k);
              mma_sync(total, left, right, total);
            }
            store_matrix_sync(c, total, 16, wmma::mem_col_major);
          - ~
    main: {}

  wmma-any-size:
    wrong:
      - name: fragments-stored-in-c
        edits:
          - replace: "wmma::store_matrix_sync(corner, sums[down][across], tile_size, wmma::mem_row_major);"
            with: |
              const int row = top + warp_top + 16 * down, column = left + warp_left + 16 * across;
              if (n % 4 != 0) wmma::store_matrix_sync(corner, sums[down][across], tile_size, wmma::mem_row_major);
              else if (row < m && column < n) wmma::store_matrix_sync(c + row * n + column, sums[down][across], n, wmma::mem_row_major);
          - {replace: "  __syncthreads();  // a thread copies", with: "  if (n % 4 == 0) return;\n  __syncthreads();  // a thread copies"}
        diagnosis: out-of-bounds
      - name: bounds-check-for-each-lane
        edits:
          - replace: "          wmma::mma_sync("
            with: "          if (left + warp_left + threadIdx.x % 32 < n) wmma::mma_sync("
        diagnosis: barrier-divergence
      - name: no-zeros-after-k
        edits:
          - replace: "tile[i / depth][i % depth] = row < rows && column < k ? matrix[row * k + column] : half(0.0f);"
            with: "if (row < rows && column < k) tile[i / depth][i % depth] = matrix[row * k + column];"
        diagnosis: uninitialized-read
      - name: each-warp-does-the-whole-tile
        edits:
          - replace: "  const int warp = threadIdx.x / 32;\n"
            with: "  for (int warp = 0; warp < 4; ++warp) {\n"
          - {replace: "      wmma::store_matrix_sync(", with: "      if (threadIdx.x < 32) wmma::store_matrix_sync("}
          - {replace: "  __syncthreads();  // a thread copies", with: "  }\n  __syncthreads();  // a thread copies"}
        diagnosis: over-budget
        says: more than once
      - name: no-tensor-cores
        blocks:
          - ""
          - |
            for (int cell = threadIdx.x; cell < tile_size * tile_size; cell += threads) {
              const int row = blockIdx.y * tile_size + cell / tile_size, column = blockIdx.x * tile_size + cell % tile_size;
              if (row >= m || column >= n) continue;
              float sum = 0;
              for (int i = 0; i < k; ++i) sum += __half2float(a[row * k + i]) * __half2float(b[column * k + i]);
              c[row * n + column] = sum;
            }
        diagnosis: technique-missing
    right:
      - name: a-strip-for-each-warp
        blocks:
          - ""
          - |
            __shared__ alignas(32) half tiles[2][64][24];
            __shared__ alignas(32) float out[4][256];
            const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, top = blockIdx.y * 64, left = blockIdx.x * 64;
            wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
            for (auto& sum : sums) fill_fragment(sum, 0.0f);
            for (int start = 0; start < k; start += 16) {
              __syncthreads();
              for (int row = threadIdx.x / 16, i = threadIdx.x % 16; row < 64; row += 8) {
                tiles[0][row][i] = start + i < k ? a[min(top + row, m - 1) * k + start + i] : half(0.0f);
                tiles[1][row][i] = start + i < k ? b[min(left + row, n - 1) * k + start + i] : half(0.0f);
              }
              __syncthreads();
              if (top + 16 * warp >= m) continue;
              wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x;
              wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> y;
              load_matrix_sync(x, tiles[0][16 * warp], 24);
              for (int j = 0; j < 4; ++j) {
                load_matrix_sync(y, tiles[1][16 * j], 24);
                mma_sync(sums[j], x, y, sums[j]);
              }
            }
            for (int j = 0; j < 4; ++j) {
              store_matrix_sync(out[warp], sums[j], 16, wmma::mem_row_major);
              __syncwarp();
              for (int i = lane; i < 256; i += 32) {
                const int row = top + 16 * warp + i / 16, column = left + 16 * j + i % 16;
                if (row < m && column < n) c[row * n + column] = out[warp][i];
              }
              __syncwarp();
            }
    main: {}

  mma-ldmatrix:
    wrong:
      - name: b-registers-in-order
        edits: [{replace: "b[0], b[2]", with: "b[0], b[1]"}, {replace: "b[1], b[3]", with: "b[2], b[3]"}]
        diagnosis: quarters-exchanged
        says: part of b
      - name: matrices-row-by-row
        edits: [{replace: "lane % 16, chunk = first_chunk + lane / 16", with: "lane % 8 + lane / 16 * 8, chunk = first_chunk + lane / 8 % 2"}]
        diagnosis: quarters-exchanged
        says: both a and b
      - name: fragments-one-chunk-apart
        edits: [{replace: "chunk < row_chunks; chunk += 2", with: "chunk < depth / 16; ++chunk"}]
        diagnosis: fragments-overlap
      - name: sums-column-by-column
        edits: [{replace: "lane / 4 + i / 2 * 8", with: "lane / 4 + i % 2 * 8"}, {replace: "* 2 + i % 2", with: "* 2 + i / 2"}]
        diagnosis: sums-misplaced
      - name: only-lanes-inside-load
        edits: [{replace: "    add_products(sums, a_tile", with: "    if (top + warp_top + threadIdx.x % 16 < m) add_products(sums, a_tile"}]
        diagnosis: barrier-divergence
      - name: no-ldmatrix
        edits:
          - replace: "  load_matrices(fragment, &tile[row][chunk]);"
            with: |
              for (int i = 0; i < 4; ++i)
                fragment[i] = reinterpret_cast<const unsigned*>(&tile[first_row + i % 2 * 8 + lane / 4][first_chunk + i / 2])[lane % 4];
        diagnosis: over-budget
        says: One ldmatrix
      - name: single-halves
        edits:
          - replace: "tile[tile_row][chunk] = inside ? *reinterpret_cast<const Chunk*>(&matrix[row * k + column]) : Chunk{};"
            with: "for (int i = 0; i < 8; ++i) reinterpret_cast<half*>(&tile[tile_row][chunk])[i] = inside ? matrix[row * k + column + i] : half(0.0f);"
        diagnosis: over-budget
        says: 16 bytes
    right:
      - name: a-strip-for-each-warp
        blocks:
          - ""
          - |
            __shared__ alignas(16) half tiles[128][72];
            const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, top = blockIdx.y * 64, left = blockIdx.x * 64;
            float sums[8][4] = {};
            for (int start = 0; start < k; start += 64) {
              __syncthreads();
              for (int row = threadIdx.x / 8, i = threadIdx.x % 8 * 8; row < 128; row += 16) {
                const half* from = row < 64 ? a + min(top + row, m - 1) * k : b + min(left + row - 64, n - 1) * k;
                *reinterpret_cast<Chunk*>(&tiles[row][i]) = start + i < k ? *reinterpret_cast<const Chunk*>(from + start + i) : Chunk{};
              }
              __syncthreads();
              for (int i = 0; i < 64; i += 16) {
                unsigned x[4], y[4];
                load_matrices(x, &tiles[16 * warp + lane % 16][i + lane / 16 * 8]);
                for (int j = 0; j < 4; ++j) {
                  load_matrices(y, &tiles[64 + 16 * j + lane / 16 * 8 + lane % 8][i + (lane & 8)]);
                  mma(sums[2 * j], x, y[0], y[1]);
                  mma(sums[2 * j + 1], x, y[2], y[3]);
                }
              }
            }
            for (int i = 0; i < 32; ++i) {
              const int row = top + 16 * warp + lane / 4 + (i & 2) * 4, column = left + i / 4 * 8 + lane % 4 * 2 + i % 2;
              if (row < m && column < n) c[row * n + column] = sums[i / 4][i % 4];
            }
    main: {}
    harmless:
      - line: "down <= 2"
        reason: The extra turn would index past an array in registers, so the compiler leaves it out.

  swizzled-tile:
    wrong:
      - name: no-swizzle
        edits: [{replace: "return chunk ^ (row % 8);", with: "return chunk;"}]
        diagnosis: over-budget
        says: bank conflicts
        score: 4
      - name: only-four-rows
        edits: [{replace: "return chunk ^ (row % 8);", with: "return chunk ^ (row % 4);"}]
        diagnosis: over-budget
        says: bank conflicts
      - name: only-the-store
        edits: [{replace: "&tile[row][swizzled(row, chunk)]", with: "&tile[row][chunk]"}]
        diagnosis: swizzled-once
      - name: padding
        edits:
          - {replace: "return chunk ^ (row % 8);", with: "return chunk;"}
          - {replace: "Chunk[tile_size][row_chunks]", with: "Chunk[tile_size][row_chunks + 1]"}
        diagnosis: too-much-shared-memory
    right:
      - name: rotated-rows
        edits: [{replace: "return chunk ^ (row % 8);", with: "return (chunk + row) % 8;"}]
    main: {}
    harmless:
      - line: "down <= 2"
        reason: The extra turn would index past an array in registers, so the compiler leaves it out.

  async-pipeline:
    wrong:
      - name: never-waits
        edits: [{replace: "    wait_for_copies<stages - 2>();\n", with: ""}]
        diagnosis: race
        says: load_matrices(fragment
      - name: barrier-before-the-wait
        edits:
          - {replace: "    wait_for_copies<stages - 2>();\n", with: ""}
          - {replace: "    fetch(step + stages - 1);", with: "    wait_for_copies<stages - 2>();\n    fetch(step + stages - 1);"}
        diagnosis: race
      - name: no-empty-groups
        edits: [{replace: "    commit_copies();", with: "    if (step < steps) commit_copies();"}]
        diagnosis: race
      - name: waits-for-the-newest-copies
        edits: [{replace: "    fetch(step + stages - 1);", with: "    fetch(step + stages - 1);\n    wait_for_copies<0>();"}]
        diagnosis: no-overlap
      - name: loads-and-stores
        edits:
          - replace: "copy_async(&tile[tile_row][swizzled(tile_row, chunk)], inside ? &matrix[row * k + column] : matrix, inside);"
            with: "tile[tile_row][swizzled(tile_row, chunk)] = inside ? *reinterpret_cast<const Chunk*>(&matrix[row * k + column]) : Chunk{};"
        diagnosis: technique-missing
        says: copy_async
    right:
      - name: two-barriers-and-no-empty-groups
        blocks:
          - ~
          - |
            __shared__ Tile tiles[3][2];
            const int top = blockIdx.y * 64, left = blockIdx.x * 64, down = threadIdx.x / 32 % 2 * 32, across = threadIdx.x / 64 * 32;
            Sums sums = {};
            for (int start = -128; start < k; start += 64) {
              if (const int next = start + 128; next < k) {
                fetch_tile(tiles[next / 64 % 3][0], a, m, k, top, next);
                fetch_tile(tiles[next / 64 % 3][1], b, n, k, left, next);
                commit_copies();
                wait_for_copies<2>();
              } else if (start >= 0) {
                wait_for_copies<0>();
              }
              if (start < 0) continue;
              __syncthreads();
              add_products(sums, tiles[start / 64 % 3][0], tiles[start / 64 % 3][1], down, across);
              __syncthreads();
            }
            store_sums(sums, c, m, n, top + down, left + across);
    main: {}
    harmless:
      - line: "down <= 2"
        reason: The extra turn would index past an array in registers, so the compiler leaves it out.
      - line: "if (step <= steps)"
        reason: It writes zeros to a stage that nothing reads any more.
      - line: "step <= stages - 1"
        reason: Each thread copies its chunks of step 2 twice, to the same places.

  fast-half-matmul:
    wrong:
      - name: stage-released-too-early
        edits: [{replace: "      hopper::wait_for_products<1>();", with: "      hopper::wait_for_products<2>();"}]
        diagnosis: race
      - name: expects-only-the-bytes-of-a
        edits: [{replace: "full.arrive_and_expect(sizeof(stage));", with: "full.arrive_and_expect(sizeof(stage.a));"}]
        diagnosis: race
        says: all of its bytes
      - name: no-proxy-fence
        edits: [{replace: "      hopper::fence_for_async();\n", with: ""}]
        diagnosis: race
        says: hopper::store_box
      - name: every-lane-releases-the-stage
        edits: [{replace: "if (threadIdx.x % 32 == 0) signals.empty", with: "signals.empty"}]
        diagnosis: endless-loop
        says: signals.empty
      - name: column-before-row
        edits:
          - {replace: "a, corner.y, step * depth,", with: "a, step * depth, corner.y,"}
          - {replace: "b, corner.x, step * depth,", with: "b, step * depth, corner.x,"}
        diagnosis: box-corner-exchanged
      - name: box-of-c-is-not-swizzled
        edits: [{replace: "[(2 * i + lane / 16) ^ (lane % 8)]", with: "[2 * i + lane / 16]"}]
        diagnosis: box-not-swizzled
      - name: any-address-is-aligned
        edits: [{replace: "has_aligned_rows(a, k) && has_aligned_rows(b, k) ?", with: "k % 8 == 0 ?"}]
        diagnosis: misaligned
      - name: no-tensor-cores
        blocks:
          - |
            __global__ void kernel(const half* a, const half* b, half* c, int m, int n, int k) {
              const int cell = blockIdx.x * 256 + threadIdx.x;
              if (cell >= m * n) return;
              float sum = 0;
              for (int i = 0; i < k; ++i) sum += __half2float(a[cell / n * k + i]) * __half2float(b[cell % n * k + i]);
              c[cell] = sum;
            }
          - "kernel<<<m * n / 256 + 1, 256>>>(device_a, device_b, device_c, m, n, k);"
          - ""
        diagnosis: technique-missing
    right:
      - {name: rung-1, file: ../../solutions/22-tensor-cores/fast-half-matmul/1-wmma.cu}
      - {name: rung-2, file: ../../solutions/22-tensor-cores/fast-half-matmul/2-swizzled-mma.cu}
      - {name: rung-3, file: ../../solutions/22-tensor-cores/fast-half-matmul/3-pipeline.cu}
      - {name: rung-4, file: ../../solutions/22-tensor-cores/fast-half-matmul/4-wgmma.cu}
      - {name: rung-5, file: ../../solutions/22-tensor-cores/fast-half-matmul/5-producer-warp.cu}
      - {name: rung-6, file: ../../solutions/22-tensor-cores/fast-half-matmul/6-tma-stores.cu}
      - {name: older-cards, edits: [{replace: "hopper::is_compiled(wgmma_kernel<256>)", with: "false"}]}
      - name: clusters-that-share-b
        edits:
          - {replace: "down((m + tile_rows - 1) / tile_rows)", with: "down((m + 255) / 256 * 2)"}
          - replace: "hopper::load_box(stage.b, b, corner.x, step * depth, full);"
            with: |
              const int first = blockIdx.x % 2 * tile_columns / 2;
              hopper::multicast_box(stage.b[first], b, corner.x + first, step * depth, full, 2);
          - replace: "if (threadIdx.x % 32 == 0) signals.empty[turn % stages].arrive();"
            with: "if (threadIdx.x % 32 < 2) signals.empty[turn % stages].arrive_in_block(threadIdx.x % 32);"
          - {replace: "__launch_bounds__(threads, 1)", with: "__launch_bounds__(threads, 1) __cluster_dims__(2)"}
          - {replace: "init(consumer_warps)", with: "init(2 * consumer_warps)"}
          - {replace: "  __syncthreads();  // no thread may use", with: "  hopper::sync_cluster();  // no thread may use"}
          - {replace: "#endif", with: "  hopper::sync_cluster();\n#endif"}
          - {replace: "<<<blocks,", with: "<<<blocks + blocks % 2,"}
          - {replace: "tensor_map(b, n, k, tile_columns)", with: "tensor_map(b, n, k, tile_columns / 2)"}
    main: {}
    harmless:
      - line: "i <= tile_columns / 4"
        reason: The extra turn would index past an array in registers, so the compiler leaves it out.
      - line: "i <= chunk_halves"
        reason: The extra turn would index past an array in registers, so the compiler leaves it out.
      - line: "box <= boxes"
        reason: No call that still has a box to store passes an end beyond the last box.
      - line: "box > end"
        reason: It changes only the step in which a box is stored.
      - line: "boxes >= 1"
        reason: A block with the narrowest tiles has only one, so it stores only one box for each warp.
      - line: "results.next_box <= results.boxes"
        reason: It only saves a call that would store nothing.
      - line: ".count() <= sms"
        reason: It chooses between kernels that are all right.
      - line: "down <= 4"
        reason: The extra turn would index past an array in registers, so the compiler leaves it out.
      - line: "if (step <= steps)"
        reason: It writes zeros to a stage whose fragments are never multiplied.
      - line: "step <= stages - 1"
        reason: Each thread copies its chunks of one step twice, to the same places.
      - line: "chunk <= 1 + row_chunks"
        reason: chunk is even, so the loop makes the same turns.
