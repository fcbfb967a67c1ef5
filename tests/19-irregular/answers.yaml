format: 1
tasks:
  heat:
    wrong:
      - name: no-halo-below
        edits: [{replace: "float below = load(x, y, first_z - 1);", with: "float below = 0.0f;"}]
        diagnosis: halo-missing
        says: z = 15
      - name: zeros-in-the-right-halo
        edits: [{replace: "plane[ty][tx + 1] = load(x + 1, y, z);", with: "plane[ty][tx + 1] = 0.0f;"}]
        diagnosis: halo-missing
        says: x = 32
      - name: registers-moved-in-the-wrong-order
        edits: [{replace: "below = centre;\n    centre = above;", with: "centre = above;\n    below = centre;"}]
        diagnosis: registers-not-moved
      - name: faces-left-out
        edits: [{replace: "if (x < nx && y < ny) out", with: "if (is_interior) out"}]
        diagnosis: face-not-copied
      - name: seven-global-loads
        blocks:
          - |
            const int x = blockIdx.x * tile_x + threadIdx.x, y = blockIdx.y * tile_y + threadIdx.y;
            if (x >= nx || y >= ny) return;
            for (int z = blockIdx.z * tile_z; z < min(nz, (blockIdx.z + 1) * tile_z); ++z) {
              const int i = (z * ny + y) * nx + x;
              float c = in[i];
              if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1)
                c += rate * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny] - 6 * c);
              out[i] = c;
            }
          - ~
        diagnosis: over-budget
        score: 7
    right:
      - name: overlapping-tiles-and-idle-halo-threads
        blocks:
          - |
            __shared__ float tile[16][16];
            const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 14 + tx - 1, y = blockIdx.y * 14 + ty - 1;
            const bool exists = x >= 0 && x < nx && y >= 0 && y < ny;
            const bool computes = exists && tx > 0 && tx < 15 && ty > 0 && ty < 15;
            float previous = 0, current = exists ? in[y * nx + x] : 0, next = 0;
            for (int z = 0; z < nz; ++z) {
              const int i = (z * ny + y) * nx + x;
              if (exists && z + 1 < nz) next = in[i + nx * ny];
              __syncthreads();
              tile[ty][tx] = current;
              __syncthreads();
              if (computes) {
                if (x == 0 || y == 0 || z == 0 || x == nx - 1 || y == ny - 1 || z == nz - 1) out[i] = current;
                else out[i] = (1 - 6 * rate) * tile[ty][tx] + rate * (previous + next + tile[ty][tx - 1] + tile[ty][tx + 1] +
                                                                     tile[ty - 1][tx] + tile[ty + 1][tx]);
              }
              previous = current;
              current = next;
            }
          - |
            if (nx * ny * nz > 0)
              heat_kernel<<<dim3((nx + 13) / 14, (ny + 13) / 14), dim3(16, 16)>>>(device_in, device_out, nx, ny, nz, rate);

  compact:
    wrong:
      - name: an-atomic-for-each-value
        blocks:
          - ~
          - |
            const int i = blockIdx.x * block_size + threadIdx.x;
            if (i < n && values[i] > threshold) kept[atomicAdd(const_cast<int*>(starts), 1)] = values[i];
          - |
            if (n == 0) return 0;
            labkit::DeviceArray<int> counter(std::vector<int>{0});
            scatter_kernel<<<(n + 255) / 256, 256>>>(device_values, n, threshold, counter.data(), device_kept);
            return counter.to_host()[0];
        diagnosis: unstable
      - name: earlier-warps-left-out
        edits: [{replace: "index += warp_counts[earlier];", with: "index += 0;"}]
        diagnosis: same-index
      - name: zeros-past-the-end
        edits: [{replace: "i < n ? values[i] : threshold;", with: "i < n ? values[i] : 0;"}]
        diagnosis: out-of-bounds
      - name: a-flag-for-each-value
        blocks:
          - |
            const int i = blockIdx.x * block_size + threadIdx.x;
            if (i < n) counts[i] = values[i] > threshold;
          - |
            const int i = blockIdx.x * block_size + threadIdx.x;
            if (i < n && values[i] > threshold) kept[starts[i]] = values[i];
          - |
            if (n == 0) return 0;
            labkit::DeviceArray<int> flags(std::vector<int>(n, 0));
            count_kernel<<<(n + 255) / 256, 256>>>(device_values, n, threshold, flags.data());
            const int total = given::exclusive_scan(flags.data(), n);
            scatter_kernel<<<(n + 255) / 256, 256>>>(device_values, n, threshold, flags.data(), device_kept);
            return total;
        diagnosis: over-budget
        score: 7
      - name: a-thread-for-each-block
        blocks:
          - ~
          - |
            if (threadIdx.x != 0) return;
            int index = starts[blockIdx.x];
            for (int i = blockIdx.x * block_size; i < min(n, (blockIdx.x + 1) * block_size); ++i) {
              if (values[i] > threshold) kept[index++] = values[i];
            }
          - ~
        diagnosis: over-budget
        score: 7
    right:
      - name: loads-a-kept-value-again
        edits: [{replace: "kept[index] = value;", with: "kept[index] = values[i];"}]
      - name: a-count-for-each-warp
        blocks:
          - |
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            const unsigned votes = __ballot_sync(~0u, i < n && values[i] > threshold);
            if (i % 32 == 0) counts[i / 32] = __popc(votes);
          - |
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            const int value = i < n ? values[i] : threshold;
            const unsigned votes = __ballot_sync(~0u, value > threshold);
            if (value > threshold) kept[starts[i / 32] + __popc(votes << (31 - i % 32)) - 1] = value;
          - |
            const int blocks = n / 128 + 1;
            labkit::DeviceArray<int> counts(std::vector<int>(4 * blocks, 0));
            count_kernel<<<blocks, 128>>>(device_values, n, threshold, counts.data());
            const int total = given::exclusive_scan(counts.data(), 4 * blocks);
            scatter_kernel<<<blocks, 128>>>(device_values, n, threshold, counts.data(), device_kept);
            return total;

  spmv-thread:
    wrong:
      - name: empty-rows-skipped
        edits: [{replace: "y[row] = sum;", with: "if (end > row_starts[row]) y[row] = sum;"}]
        diagnosis: empty-row
        score: 8
      - name: x-of-the-row
        edits: [{replace: "x[columns[k]]", with: "x[row]"}]
        diagnosis: wrong-element-of-x
      - name: sum-kept-in-y
        edits:
          - {replace: "float sum = 0.0f;", with: "y[row] = 0.0f;"}
          - {replace: "sum += values", with: "y[row] += values"}
          - {replace: "y[row] = sum;", with: ""}
        diagnosis: over-budget
      - name: one-block-loops-over-the-rows
        blocks:
          - |
            for (int row = threadIdx.x; row < n; row += blockDim.x) {
              float sum = 0;
              for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
              y[row] = sum;
            }
          - "spmv_kernel<<<1, block_size>>>(device_row_starts, device_columns, device_values, device_x, device_y, n);"
        diagnosis: too-few-threads
    right:
      - name: backwards-in-double
        blocks:
          - |
            for (int r = threadIdx.x + blockDim.x * blockIdx.x; r < n; r += blockDim.x * gridDim.x) {
              double total = 0;
              for (int k = row_starts[r + 1]; k-- > row_starts[r];) total += double(x[columns[k]]) * values[k];
              y[r] = total;
            }
          - "spmv_kernel<<<n / 64 + 1, 64>>>(device_row_starts, device_columns, device_values, device_x, device_y, n);"

  spmv-warp:
    wrong:
      - name: one-nonzero-for-each-lane
        edits:
          - replace: "for (int k = row_starts[row] + lane; k < end; k += warp_size) sum"
            with: "if (const int k = row_starts[row] + lane; k < end) sum"
        diagnosis: long-row
      - name: every-lane-stores
        edits: [{replace: "if (lane == 0) y[row]", with: "y[row]"}]
        diagnosis: several-lanes-store
      - name: blocks-for-a-thread-for-each-row
        edits: [{replace: "(n + rows_per_block - 1) / rows_per_block", with: "(n + block_size - 1) / block_size"}]
        diagnosis: too-few-warps
      - name: no-reduction
        edits: [{replace: "sum += __shfl_down_sync(0xffffffff, sum, distance);", with: "__shfl_down_sync(0xffffffff, sum, distance);"}]
        diagnosis: lanes-not-added
      - name: returns-from-an-empty-row
        edits: [{replace: "float sum = 0.0f;", with: "float sum = 0.0f; if (row_starts[row] == end) return;"}]
        diagnosis: empty-row
      - name: lane-0-does-the-row
        edits: [{replace: "k = row_starts[row] + lane; k < end; k += warp_size", with: "k = row_starts[row]; lane == 0 && k < end; ++k"}]
        diagnosis: over-budget
        score: 7
      - name: still-a-thread-for-each-row
        blocks:
          - |
            const int row = blockIdx.x * blockDim.x + threadIdx.x;
            if (row >= n) return;
            float sum = 0;
            for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
            y[row] = sum;
          - ~
        diagnosis: over-budget
    right:
      - name: two-dimensional-blocks-and-a-butterfly
        blocks:
          - |
            const int r = blockIdx.x * blockDim.y + threadIdx.y;
            float total = 0;
            if (r < n) {
              for (int k = row_starts[r] + threadIdx.x; k < row_starts[r + 1]; k += 32) total += x[columns[k]] * values[k];
            }
            for (int bit = 1; bit < 32; bit *= 2) total += __shfl_xor_sync(~0u, total, bit);
            if (r < n && threadIdx.x == 31) y[r] = total;
          - "spmv_kernel<<<n / 4 + 1, dim3(32, 4)>>>(device_row_starts, device_columns, device_values, device_x, device_y, n);"

  bfs:
    wrong:
      - name: test-then-store
        edits:
          - replace: "if (atomicCAS(&levels[neighbour], unvisited, next_level) == unvisited) queue[atomicAdd(queue_size, 1)] = neighbour;"
            with: "if (levels[neighbour] == unvisited) { levels[neighbour] = next_level; queue[atomicAdd(queue_size, 1)] = neighbour; }"
        diagnosis: queued-twice
      - name: memset-counts-elements
        edits: [{replace: "0xff, n * sizeof(int)", with: "0xff, n"}]
        diagnosis: levels-not-set
      - name: first-level-is-0
        edits: [{replace: "int next_level = 1;", with: "int next_level = 0;"}]
        diagnosis: level-off-by-one
      - name: one-launch-only
        edits: [{replace: "begin < end; ++next_level", with: "next_level < 2; ++next_level"}]
        diagnosis: one-level-only
      - name: the-whole-queue-each-time
        edits:
          - {replace: "(end - begin + block_size - 1) / block_size;", with: "(end + block_size - 1) / block_size;"}
          - {replace: "const int i = begin + blockIdx.x", with: "const int i = blockIdx.x"}
        diagnosis: over-budget
        says: begin = end
      - name: every-vertex-in-each-launch
        edits:
          - {replace: "(end - begin + block_size - 1) / block_size;", with: "(n + block_size - 1) / block_size;"}
          - {replace: "device_queue_size, begin, end, next_level);", with: "device_queue_size, 0, n, next_level);"}
          - {replace: "const int vertex = queue[i];", with: "const int vertex = i; if (static_cast<volatile int*>(levels)[i] != next_level - 1) return;"}
        diagnosis: over-budget
        score: 7
      - name: one-thread-for-each-frontier
        blocks:
          - |
            if (blockIdx.x + threadIdx.x != 0) return;
            for (int i = begin; i < end; ++i) {
              for (int edge = row_starts[queue[i]]; edge < row_starts[queue[i] + 1]; ++edge) {
                if (levels[neighbours[edge]] != unvisited) continue;
                levels[neighbours[edge]] = next_level;
                queue[(*queue_size)++] = neighbours[edge];
              }
            }
          - ~
        diagnosis: too-few-threads
    right:
      - name: a-warp-for-each-vertex-and-a-look-first
        blocks:
          - |
            const int v = queue[begin + blockIdx.x];
            for (int e = row_starts[v] + threadIdx.x; e < row_starts[v + 1] && begin < end; e += 32) {
              const int w = neighbours[e];
              if (levels[w] != -1 || atomicCAS(levels + w, -1, next_level) != -1) continue;
              queue[atomicAdd(queue_size, 1)] = w;
            }
          - |
            std::vector<int> start(n, -1);
            start[source] = 0;
            cudaMemcpy(device_levels, start.data(), n * sizeof(int), cudaMemcpyHostToDevice);
            cudaMemcpy(device_queue, &source, sizeof(int), cudaMemcpyHostToDevice);
            int* size;
            cudaMallocManaged(&size, sizeof(int));
            *size = 1;
            int done = 0;
            for (int level = 1; done != *size; ++level) {
              const int last = *size;
              expand_frontier<<<last - done, 32>>>(device_row_starts, device_neighbours, device_levels, device_queue, size,
                                                   done, last, level);
              cudaDeviceSynchronize();
              done = last;
            }
            cudaFree(size);
            return done;

  n-bodies:
    wrong:
      - name: softening-not-squared
        edits: [{replace: "+ softening * softening)", with: "+ softening)"}]
        diagnosis: softening-not-squared
      - name: last-tile-not-filled
        edits: [{replace: "tile[threadIdx.x] = j < n ? bodies[j] : no_body;", with: "if (j < n) tile[threadIdx.x] = bodies[j];"}]
        diagnosis: uninitialized-read
      - name: no-tiles
        edits:
          - replace: "for (const float4 other : tile) {"
            with: "for (int k = first; k < min(first + block_size, n); ++k) { const float4 other = bodies[k];"
        diagnosis: over-budget
        score: 7
      - name: one-block-loops-over-the-bodies
        edits:
          - {replace: "const int i = blockIdx.x * block_size + threadIdx.x;", with: "for (int base = 0; base < n; base += 64) { const int i = threadIdx.x < 64 ? base + threadIdx.x : n;"}
          - {replace: "if (i < n) accelerations[i] = sum;", with: "if (i < n) accelerations[i] = sum; }"}
          - {replace: "<<<blocks, block_size>>>", with: "<<<min(blocks, 1), block_size>>>"}
        diagnosis: too-few-threads
    right:
      - name: shuffles-in-place-of-shared-memory
        blocks:
          - |
            const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
            const float4 p = bodies[min(i, n - 1)];
            float ax = 0, ay = 0, az = 0;
            for (int base = 0; base < n; base += 32) {
              const float4 q = bodies[min(base + lane, n - 1)];
              for (int k = 0; k < min(32, n - base); ++k) {
                const float dx = __shfl_sync(~0u, q.x, k) - p.x, dy = __shfl_sync(~0u, q.y, k) - p.y;
                const float dz = __shfl_sync(~0u, q.z, k) - p.z;
                const float square = softening * softening + dx * dx + dy * dy + dz * dz;
                const float s = __shfl_sync(~0u, q.w, k) / (square * sqrtf(square));
                ax += dx * s, ay += dy * s, az += dz * s;
              }
            }
            if (i < n) accelerations[i] = make_float3(ax, ay, az);
          - ~
    harmless:
      - line: "first <= n"
        reason: The extra tile holds only bodies with no mass.

  rotate:
    wrong:
      - name: corners-in-place-of-centres
        edits: [{replace: "dx = x + 0.5f - 0.5f * width, dy = y + 0.5f - 0.5f * height", with: "dx = x - 0.5f * width, dy = y - 0.5f * height"}]
        diagnosis: half-a-pixel-off
      - name: default-address-mode
        edits: [{replace: "sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;", with: ""}]
        diagnosis: edge-repeated
      - name: default-filter-mode
        edits: [{replace: "sampling.filterMode = cudaFilterModeLinear;", with: ""}]
        diagnosis: not-interpolated
      - name: interpolates-by-hand
        edits:
          - {replace: "sampling.filterMode = cudaFilterModeLinear;", with: ""}
          - replace: "const float4 colour = tex2D<float4>(picture, u, v);"
            with: |
              float4 colour = {};
              for (int corner = 0; corner < 4; ++corner) {
                const float cx = floorf(u - 0.5f) + corner % 2 + 0.5f, cy = floorf(v - 0.5f) + corner / 2 + 0.5f;
                const float w = (1 - fabsf(cx - u)) * (1 - fabsf(cy - v));
                const float4 t = tex2D<float4>(picture, cx, cy);
                colour = {colour.x + w * t.x, colour.y + w * t.y, colour.z + w * t.z, colour.w + w * t.w};
              }
        diagnosis: over-budget
        score: 7
    right:
      - name: normalized-coordinates
        edits:
          - {replace: "tex2D<float4>(picture, u, v)", with: "tex2D<float4>(picture, u / width, v / height)"}
          - {replace: "cudaTextureDesc sampling = {};", with: "cudaTextureDesc sampling = {}; sampling.normalizedCoords = 1;"}
          - {replace: "block(16, 16)", with: "block(32, 4)"}

  fast-spmv:
    wrong:
      - name: empty-rows-never-stored
        edits: [{replace: "y[own] = extent.begin == extent.end ? 0.0f :", with: "if (extent.begin != extent.end) y[own] ="}]
        diagnosis: empty-row
      - name: carries-left-out
        edits: [{replace: "if (index < shares - 1) atomicAdd", with: "if (shares < 0) atomicAdd"}]
        diagnosis: carry-lost
      - name: lane-31-left-out
        file: ../../solutions/19-irregular/fast-spmv/3-equal-shares.cu
        edits: [{replace: "lane == warp_size - 1 || ", with: ""}]
        diagnosis: lane-31-left-out
      - name: empty-rows-before-the-first-nonzero
        edits: [{replace: "if (begin == 0) row = 0;", with: ""}]
        diagnosis: empty-row
      - name: carries-added-without-an-atomic
        edits: [{replace: "atomicAdd(&y[carries[index].row], carries[index].sum);", with: "y[carries[index].row] += carries[index].sum;"}]
        diagnosis: race
      - name: four-at-a-time-past-the-end
        edits: [{replace: "if (k + 3 < end) return", with: "if (k < end) return"}]
        diagnosis: out-of-bounds
    right:
      - {name: rung-1, file: ../../solutions/19-irregular/fast-spmv/1-thread-per-row.cu}
      - {name: rung-2, file: ../../solutions/19-irregular/fast-spmv/2-lanes-per-row.cu}
      - {name: rung-3, file: ../../solutions/19-irregular/fast-spmv/3-equal-shares.cu}
      - {name: rung-4, file: ../../solutions/19-irregular/fast-spmv/4-four-per-lane.cu}
    harmless:
      - line: "stride <= warp_size"
        reason: No lane has 32 lanes below it, so the extra round adds nothing.
      - line: "first <= end"
        reason: The extra step has no nonzeros, and no row ends in it.
      - line: "group <= groups"
        reason: In the loop that gathers x, nothing uses the extra iteration's result, and the compiler removes it.
