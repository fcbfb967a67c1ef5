format: 1
tasks:
  enumeration-sort:
    wrong:
      - name: no-tie-break
        edits: [{replace: " || (other == key && j < i)", with: ""}]
        diagnosis: equal-keys-collide
        score: 7
      - name: keys-held-in-ints
        edits:
          - {replace: "const uint32_t key =", with: "const int key ="}
          - {replace: "const uint32_t other =", with: "const int other ="}
        diagnosis: signed-keys
      - name: thrust-does-the-work
        edits: [{replace: '#include "demo.hpp"', with: "#include <thrust/execution_policy.h>\n#include <thrust/sort.h>\n#include \"demo.hpp\""}]
        blocks:
          - ""
          - |
            CUDA_CHECK(cudaMemcpy(device_sorted, device_keys, n * sizeof(uint32_t), cudaMemcpyDeviceToDevice));
            thrust::sort(thrust::device, device_sorted, device_sorted + n);
        diagnosis: library-did-the-work
    right:
      - name: two-loops-and-later-equals-first
        blocks:
          - |
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) {
              int rank = 0;
              for (int j = 0; j < i; ++j) rank += keys[j] < keys[i];
              for (int j = i + 1; j < n; ++j) rank += keys[j] <= keys[i];
              sorted[rank] = keys[i];
            }
          - "place_by_rank<<<n / 64 + 1, 64>>>(device_keys, device_sorted, n);"

  tiled-enumeration:
    wrong:
      - name: spare-threads-leave-early
        edits: [{replace: "  int rank = 0;", with: "  if (i >= n) return;\n  int rank = 0;"}]
        diagnosis: uninitialized-read
      - name: ties-broken-within-the-tile
        edits: [{replace: "start + t < i", with: "t < tid"}]
        diagnosis: equal-keys-collide
      - name: last-tile-taken-as-whole
        edits: [{replace: "min(tile_size, n - start)", with: tile_size}]
        diagnosis: out-of-bounds
        says: n = 10, block_size = 4
      - name: compares-from-global-memory
        edits: [{replace: "other = tile[t];", with: "other = keys[start + t];"}]
        diagnosis: over-budget
        score: 7
    right:
      - name: fixed-tile-padded-with-the-largest-key
        blocks:
          - |
            __shared__ uint32_t tile[1024];
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            const uint32_t key = keys[min(i, n - 1)];
            int rank = 0;
            for (int start = 0; start < n; start += blockDim.x) {
              const int source = start + threadIdx.x;
              __syncthreads();
              tile[threadIdx.x] = source < n ? keys[source] : UINT32_MAX;
              __syncthreads();
              if (i >= n) continue;
              for (int t = 0; t < blockDim.x; ++t) rank += start + t < i ? tile[t] <= key : tile[t] < key;
            }
            if (i < n) sorted[rank] = key;
          - ~
    harmless:
      - line: "start <= n"
        reason: The extra tile is empty.

  merge-sort:
    wrong:
      - name: powers-of-two-only
        edits: [{replace: "min(middle + width, n)", with: "middle + width"}]
        diagnosis: out-of-bounds
        says: n = 7, width = 2
      - name: pairs-rounded-down
        edits: [{replace: "(n - 1) / (2 * width) + 1", with: "n / (2 * width)"}]
        diagnosis: last-pair-dropped
      - name: result-left-in-the-spare-array
        edits: [{replace: "if (from != device_keys)", with: "if (false)"}]
        diagnosis: last-pass-lost
        score: 7
      - name: sorted-on-the-host-and-copied-by-a-kernel
        edits:
          - {replace: "#include <utility>", with: "#include <algorithm>\n#include <utility>\n#include <vector>"}
          - replace: "uint32_t* from = device_keys;"
            with: |
              std::vector<uint32_t> keys(n);
              CUDA_CHECK(cudaMemcpy(keys.data(), device_keys, bytes, cudaMemcpyDeviceToHost));
              std::sort(keys.begin(), keys.end());
              CUDA_CHECK(cudaMemcpy(device_keys, keys.data(), bytes, cudaMemcpyHostToDevice));
              uint32_t* from = device_keys;
          - {replace: "width < n; width *= 2", with: "width < 2; width *= 2"}
        diagnosis: computed-on-host
    right:
      - name: three-loops-and-a-copy-per-pass
        blocks:
          - |
            __global__ void merge_pairs(const uint32_t* in, uint32_t* out, int n, int width, int) {
              const long long start = 2LL * width * (blockIdx.x * blockDim.x + threadIdx.x);
              if (start >= n) return;
              const int middle = min(start + width, 1LL * n), end = min(start + 2 * width, 1LL * n);
              int left = start, right = middle, slot = start;
              while (left < middle && right < end) out[slot++] = in[right] < in[left] ? in[right++] : in[left++];
              while (left < middle) out[slot++] = in[left++];
              while (right < end) out[slot++] = in[right++];
            }
          - ~
          - |
            if (n < 2) return;
            uint32_t* merged;
            CUDA_CHECK(cudaMalloc(&merged, n * sizeof(uint32_t)));
            for (int width = 1; width < n; width *= 2) {
              merge_pass(device_keys, merged, n, width);
              CUDA_CHECK(cudaMemcpy(device_keys, merged, n * sizeof(uint32_t), cudaMemcpyDeviceToDevice));
            }
            CUDA_CHECK(cudaFree(merged));
      - name: thrust-as-storage
        edits:
          - {replace: "#include <utility>", with: "#include <thrust/device_vector.h>\n#include <utility>"}
          - {replace: "CUDA_CHECK(cudaMalloc(&device_spare, bytes));", with: "thrust::device_vector<uint32_t> spare(n); device_spare = spare.data().get();"}
          - {replace: "CUDA_CHECK(cudaFree(device_spare));", with: ""}
    harmless:
      - line: "pair > pairs"
        reason: The extra pair starts at or after n, so it has no slots to fill.
      - line: "width <= n"
        reason: The extra pass copies the one run that is left.

  radix-sort:
    wrong:
      - name: ones-filled-from-the-end
        edits: [{replace: "all_zeros + ones_before", with: "n - 1 - ones_before"}]
        diagnosis: unstable-pass
      - name: thirty-one-bits
        edits: [{replace: "bit < 32", with: "bit < 31"}]
        diagnosis: top-bits-ignored
        score: 7
      - name: highest-bit-first
        edits: [{replace: "(from, to, n, bit)", with: "(from, to, n, 31 - bit)"}]
        diagnosis: highest-bit-first
      - name: every-thread-counts-the-zeros
        edits:
          - replace: "const int all_zeros = zeros_before[n - 1] + is_zero[n - 1];"
            with: "int all_zeros = 0; for (int j = 0; j < n; ++j) all_zeros += is_zero[j];"
        diagnosis: over-budget
    right:
      - name: ones-flagged-and-scanned-in-place
        blocks:
          - |
            __global__ void flag_ones(const uint32_t* keys, uint32_t* flags, int n, uint32_t mask) {
              const int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i <= n) flags[i] = i < n && (keys[i] & mask) != 0;
            }
            __global__ void place(const uint32_t* keys, const uint32_t* ones, uint32_t* out, int n, uint32_t mask) {
              const int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i < n) out[keys[i] & mask ? n - ones[n] + ones[i] : i - ones[i]] = keys[i];
            }
          - |
            uint32_t* ones;
            CUDA_CHECK(cudaMalloc(&ones, (n + 1) * sizeof(uint32_t)));
            flag_ones<<<n / 128 + 1, 128>>>(device_in, ones, n, 1u << bit);
            given::exclusive_scan(ones, ones, n + 1);
            place<<<n / 128 + 1, 128>>>(device_in, ones, device_out, n, 1u << bit);
            CUDA_CHECK(cudaFree(ones));
          - ~
    harmless:
      - line: "bit <= 32"
        reason: The extra pass writes only the spare array. The sorted keys are already in place.

  keys-per-thread:
    wrong:
      - name: one-index-breaks-all-four-ties
        edits: [{replace: "start + t < index[k]", with: "start + t < index[0]"}]
        diagnosis: equal-keys-collide
      - name: one-guard-for-all-four
        edits: [{replace: "= index[k] < n ?", with: "= index[0] < n ?"}]
        diagnosis: out-of-bounds
      - name: grid-not-shrunk
        edits: [{replace: "(n + keys_per_block - 1) / keys_per_block", with: "(n + block_size - 1) / block_size"}]
        diagnosis: over-budget
        score: 6
    right:
      - name: four-neighbouring-keys
        edits:
          - replace: "(blockIdx.x * keys_per_thread + k) * tile_size + tid"
            with: "(blockIdx.x * tile_size + tid) * keys_per_thread + k"
    harmless:
      - line: "start <= n"
        reason: The extra tile is empty.
      - line: "k <= keys_per_thread"
        reason: >-
          The extra turn overruns arrays that the optimiser keeps in registers. That is undefined, but the optimised
          kernel gives right answers and makes no bad access.

  merge-path:
    wrong:
      - name: search-starts-at-zero
        edits: [{replace: "max(0, count - b_length)", with: "0"}]
        diagnosis: out-of-bounds
      - name: half-from-each-array
        blocks: ["return max(count - b_length, min(count / 2, a_length));", ~, ~]
        diagnosis: wrong-answer
      - name: walks-to-its-start
        blocks:
          - |
            int i = 0;
            for (int done = 0; done < count; ++done) i += done - i == b_length || (i < a_length && a[i] <= b[done - i]);
            return i;
          - ~
          - ~
        diagnosis: over-budget
        score: 7
    right:
      - name: a-search-for-every-key
        edits: [{replace: "keys_per_thread = 8", with: "keys_per_thread = 1"}]
    harmless:
      - line: "first > end"
        reason: A thread that starts exactly at the end has an empty range to search, and no slots to fill.

  exclusive-scan:
    wrong:
      - name: inclusive
        edits: [{replace: "sum - value;", with: "sum;"}]
        diagnosis: inclusive-scan
      - name: tiles-never-joined
        edits: [{replace: "if (tiles > 1)", with: "if (false)"}]
        diagnosis: tiles-not-joined
      - name: a-chunk-per-thread
        blocks:
          - |
            __global__ void scan_chunks(const uint32_t* in, uint32_t* out, uint32_t* totals, int n) {
              const int chunk = blockIdx.x * blockDim.x + threadIdx.x;
              uint32_t sum = 0;
              for (int i = chunk * 32; i < min(chunk * 32 + 32, n); sum += in[i++]) out[i] = sum;
              if (chunk * 32 < n) totals[chunk] = sum;
            }
            __global__ void add_tile_starts(uint32_t* out, const uint32_t* starts, int n) {
              const int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i < n) out[i] += starts[blockIdx.x];
            }
            constexpr int block_size = 32;
          - ~
        edits: [{replace: "scan_tiles<<<tiles, block_size>>>", with: "scan_chunks<<<tiles / 32 + 1, 32>>>"}]
        diagnosis: over-budget
    right:
      - name: two-shared-arrays-and-one-barrier
        edits:
          - {replace: "sums[block_size];", with: "both[2][block_size];\n  int side = 0;"}
          - {replace: "sums[tid] = sum;", with: "uint32_t* sums = both[side ^= 1];\n    sums[tid] = sum;"}
          - {replace: "__syncthreads();  // all threads", with: "// all threads"}
    harmless:
      - line: "stride <= block_size"
        reason: In the extra round no thread has a partner.

  thrust-sort:
    wrong:
      - name: no-execution-policy
        edits: [{replace: "thrust::device, ", with: ""}]
        diagnosis: device-pointer-on-host
      - name: sorted-on-the-host
        blocks:
          - ""
          - |
            std::vector<uint32_t> keys = demo::to_host(device_keys, n);
            std::sort(keys.begin(), keys.end());
            CUDA_CHECK(cudaMemcpy(device_keys, keys.data(), n * sizeof(uint32_t), cudaMemcpyHostToDevice));
        diagnosis: computed-on-host
      - name: a-kernel-of-ones-own
        blocks:
          - |
            __global__ void insertion_sort(uint32_t* keys, int n) {
              for (int i = 1; i < n; ++i) {
                const uint32_t key = keys[i];
                int slot = i;
                for (; slot > 0 && keys[slot - 1] > key; --slot) keys[slot] = keys[slot - 1];
                keys[slot] = key;
              }
            }
          - "insertion_sort<<<1, 1>>>(device_keys, n);"
        diagnosis: library-unused
    right:
      - name: device-pointers
        blocks:
          - "#include <thrust/device_ptr.h>\n#include <thrust/sort.h>"
          - |
            const thrust::device_ptr<uint32_t> first(device_keys);
            thrust::stable_sort(first, first + n);

  fast-scan:
    wrong:
      - name: workspace-never-cleared
        edits: [{replace: "CUDA_CHECK(cudaMemsetAsync(device_workspace, 0, status_bytes(tiles)));", with: ""}]
        diagnosis: out-of-bounds
      - name: waits-for-a-notice-that-never-comes
        edits:
          - {replace: "if (lane == 0) statuses[tile].publish({aggregate, tile_sum});", with: ""}
          - {replace: "other = tile - 1 - lane", with: "other = tile - lane"}
        diagnosis: endless-loop
      - name: tiles-never-joined
        edits: [{replace: "prefix + inclusive - own", with: "inclusive - own"}]
        diagnosis: tiles-not-joined
      - name: the-library
        blocks:
          - "#include <cub/device/device_scan.cuh>"
          - "return 1 << 20;"
          - "size_t bytes = 1 << 20; cub::DeviceScan::ExclusiveSum(device_workspace, bytes, device_in, device_out, n);"
        diagnosis: library-did-the-work
    right:
      - {name: rung-1, file: ../../solutions/12-sorting/fast-scan/1-scan-then-add.cu}
      - {name: rung-2, file: ../../solutions/12-sorting/fast-scan/2-registers.cu}
      - {name: rung-3, file: ../../solutions/12-sorting/fast-scan/3-sum-then-scan.cu}
      - {name: rung-4, file: ../../solutions/12-sorting/fast-scan/4-look-back.cu}
    harmless:
      - line: "row <= rows"
        reason: >-
          The extra turn overruns an array that the optimiser keeps in registers. That is undefined, but the optimised
          code drops the turn.
      - line: "stride <= warp_size"
        reason: No lane is 32 places above another, so the extra round adds nothing.
      - line: "<= 4 * wave"
        reason: It chooses between two tile sizes that are both right.
    unfit:
      - kind: a printf on every line
        reason: It would read a tile's status without an atomic, which is a race.

  fast-radix-sort:
    wrong:
      - name: peers-ranked-from-the-top
        edits:
          - {replace: "__popc(peers & ((1u << lane) - 1))", with: "__popc(peers >> lane) - 1"}
          - {replace: "if (peers >> lane == 1)", with: "if (__ffs(peers) - 1 == lane)"}
        diagnosis: unstable-pass
      - name: ends-in-the-workspace
        edits: [{replace: "pass % 2 == 0", with: "pass % 2 == 1"}]
        diagnosis: last-pass-lost
      - name: lanes-assumed-in-lockstep
        edits: [{replace: "__syncwarp();  // the counter must", with: "// the counter must"}]
        diagnosis: race
      - name: workspace-counted-in-an-int
        edits: [{replace: "return sizeof(unsigned) * (passes", with: "return 4 * (passes"}]
        diagnosis: workspace-overflows
    right:
      - {name: rung-1, file: ../../solutions/12-sorting/fast-radix-sort/1-a-bit-a-pass.cu}
      - {name: rung-2, file: ../../solutions/12-sorting/fast-radix-sort/2-a-byte-a-pass.cu}
      - {name: rung-3, file: ../../solutions/12-sorting/fast-radix-sort/3-sorted-tiles.cu}
      - {name: rung-4, file: ../../solutions/12-sorting/fast-radix-sort/4-one-sweep.cu}
    harmless:
      - line: "row <= rows"
        reason: >-
          The extra turn overruns an array that the optimiser keeps in registers. That is undefined, but the optimised
          code drops the turn.
      - line: "stride <= warp_size"
        reason: No lane is 32 places above another, so the extra round adds nothing.
      - line: "other <= warps"
        reason: No warp comes after warp 8, so the extra turn reads nothing.
      - line: "bit <= digits"
        reason: The extra bit is 0 in every digit, so all lanes agree in it.
