format: 1
title: Tensor cores
needs: ["13", "21"]
shares_number: true
reading:
  wrong-layout: layouts-in-memory
  sums-in-half: what-a-tensor-core-does
  quarters-exchanged: mma-and-ldmatrix
  swizzled-once: swizzling

tasks:
  - name: wmma-tile
    title: One tile with WMMA
    read: wmma
    minutes: 25
    files: [demo.hpp]
    functions:
      - void multiply_tile(const half* device_a, const half* device_b, float* device_c, int k)
    points: {ordinary: 4, edge: 1, clean: 1, technique: 4}
    hints:
      - >-
        The kernel needs no threadIdx. All 32 threads make the same calls with the same arguments. How many halves are
        there from the start of one row of a to the start of the next?
      - >-
        Fill the accumulator with 0 before the loop. In the step that begins at column `start`, the fragments begin at
        a + start and b + start, and both have the leading dimension k. The fragment of b is col_major.
      - |-
        for (int start = 0; start < k; start += 16) {
          wmma::load_matrix_sync(a_fragment, a + start, k);
          // Load b_fragment in the same way, then call wmma::mma_sync(sums, a_fragment, b_fragment, sums).
        }
        Store the sums with the leading dimension 16. Launch the kernel with <<<1, 32>>>.

  - name: wmma-any-size
    title: Any size with WMMA
    read: matrices-of-any-size
    minutes: 60
    files: [demo.hpp]
    functions:
      - void multiply_wmma(const half* device_a, const half* device_b, float* device_c, int m, int n, int k)
    points: {ordinary: 3, edge: 3, clean: 1, technique: 3}
    hints:
      - >-
        WMMA has no bounds checks, so let it touch only shared memory. Which three arrays does the block need there?
        Ordinary loops, with bounds checks, copy between those arrays and global memory.
      - >-
        The tiles of a and b have the same shape, so one function can copy both. Warp w has the 2 x 2 fragments that
        begin at row w / 2 * 32 and column w % 2 * 32 of the tile of c. A column of c is a row of b. The leading
        dimension is now the row length of the shared array, not k.
      - |-
        __shared__ alignas(32) half a_tile[64][32], b_tile[64][32];   __shared__ alignas(32) float c_tile[64][64];
        To copy a tile:  for (int i = threadIdx.x; i < 64 * 32; i += 128), with row i / 32 and column i % 32.
        wmma::load_matrix_sync(b_fragments[part], &b_tile[warp_left + 16 * part][i], 32);  for i = 0 and i = 16
        There are two barriers in each step, and one between store_matrix_sync and the copy to c.

  - name: mma-ldmatrix
    title: mma with ldmatrix
    read: mma-and-ldmatrix
    minutes: 75
    card: a100
    files: [demo.hpp]
    functions:
      - void multiply_mma(const half* device_a, const half* device_b, float* device_c, int m, int n, int k)
    points: {ordinary: 4, edge: 2, clean: 1, technique: 3}
    hints:
      - >-
        Draw 16 rows and two chunks of a tile. Write beside each of the 32 chunks the lane that gives its address to
        ldmatrix. Which two of the four matrices hold rows 0 to 7?
      - >-
        Lane l gives the address of row l % 16 and chunk l / 16 of the fragment. That works for a and for b. A fragment
        of b then serves two mma instructions: registers 0 and 2 for its first 8 rows, and registers 1 and 3 for the
        other 8. A warp has float sums[2][4][4].
      - |-
        load_matrices(fragment, &tile[first_row + lane % 16][first_chunk + lane / 16]);  for first_chunk = 0, 2, 4, 6
        mma(sums[down][2 * part], a_fragments[down], b_fragments[part][0], b_fragments[part][2]);
        sums[down][across][i] is at row 16 * down + lane / 4 + i / 2 * 8 of the warp's part of c,
        and at column 8 * across + lane % 4 * 2 + i % 2.

  - name: swizzled-tile
    title: A swizzled tile
    read: swizzling
    minutes: 25
    card: a100
    files: [demo.hpp]
    functions:
      - void multiply_swizzled(const half* device_a, const half* device_b, float* device_c, int m, int n, int k)
    points: {ordinary: 2, edge: 1, clean: 1, technique: 6}
    hints:
      - Only two lines of your mma-ldmatrix code compute an index into a tile. Which are they?
      - >-
        Change the index of the chunk in shared memory, in both lines and with the same formula. Do not change the
        column that you read from global memory. Use the row within the tile.
      - |-
        tile[row][chunk ^ (row % 8)]
        Add first_chunk and lane / 16 first, and apply ^ to their sum.

  - name: async-pipeline
    title: A pipeline with cp.async
    read: asynchronous-copies
    minutes: 50
    card: a100
    files: [demo.hpp]
    functions:
      - void multiply_pipelined(const half* device_a, const half* device_b, float* device_c, int m, int n, int k)
    points: {ordinary: 2, edge: 1, clean: 2, technique: 5}
    hints:
      - >-
        When step s begins, which groups has a thread committed? Which of them must be complete, and which may still
        be in flight? Which stage does no warp need any more?
      - >-
        Write a function fetch(step). It starts the copies into stage step % 3 if that step exists, and it always
        commits a group. Call it for steps 0 and 1 before the loop. A thread's wait covers only its own copies, so a
        barrier must follow it.
      - |-
        for (int step = 0; step < steps; ++step) {
          wait_for_copies<1>();
          __syncthreads();
          // Fetch step + 2, and then multiply the tiles in stage step % 3.
        }

  - name: fast-half-matmul
    title: As fast as cuBLAS, in half precision
    kind: challenge
    minutes: 420
    handout: 22-fast-half-matmul.md
    read: the-ladder
    card: h100
    oldest_card: a100
    files: [any_card.cuh, demo.hpp]
    functions:
      - void fast_half_matmul(const half* device_a, const half* device_b, half* device_c, int m, int n, int k)
    points: {ordinary: 4, edge: 4, clean: 2}
    hints:
      - >-
        The tensor cores are so fast that the time goes into bringing them data. For each mma, how many bytes does your
        kernel load from global memory, and how many from shared memory? Larger tiles reduce both.
      - >-
        Start from async-pipeline, with 128 x 128 sums in a block and 64 x 64 in a warp. Use cp.async only if k is a
        multiple of 8 and both addresses are multiples of 16. Otherwise load single halves. On an H100, go on to TMA and
        wgmma, and keep the first kernel for all other cases.
      - |-
        In rung 5, one lane of the producer does this for each step:
          empty[stage].wait(step / stages - 1);  full[stage].arrive_and_expect(bytes);
          load_box for a and for b
        A consumer does this for each step, and calls wait_for_sums(sums) after the last:
          full[stage].wait(step / stages);
          begin_products();  four times wgmma;  commit_products();  wait_for_products<1>();
          if (step > 0 && lane == 0) empty[(step - 1) % stages].arrive();
