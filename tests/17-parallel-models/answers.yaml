format: 1
tasks:
  pthreads-product:
    wrong:
      - name: one-share-for-all
        edits:
          - {replace: "shares[t] = {", with: "shares[0] = {"}
          - {replace: "&shares[t]", with: "&shares[0]"}
        diagnosis: race
        says: shares[0] =
      - name: joined-as-soon-as-started
        edits:
          - {replace: "&shares[t]));", with: "&shares[t])); check(pthread_join(ids[t], nullptr));"}
          - {replace: "for (const pthread_t id : ids) check(pthread_join(id, nullptr));", with: ""}
        diagnosis: serial
        says: would be 1.0
        score: 0
      - name: never-joined
        edits: [{replace: "for (const pthread_t id : ids) check(pthread_join(id, nullptr));", with: ""}]
        diagnosis: missing-join
      - name: a-mutex-around-the-work
        edits:
          - replace: "given::compute_block(*share.product, block / columns, block % columns);"
            with: |
              static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
              pthread_mutex_lock(&mutex);
              given::compute_block(*share.product, block / columns, block % columns);
              pthread_mutex_unlock(&mutex);
        diagnosis: serial
    right:
      - name: a-queue-of-blocks-that-the-caller-serves-too
        blocks:
          - |
            struct Queue { const given::Product& product; int next = 0; pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; };
            void* serve(void* argument) {
              Queue& queue = *static_cast<Queue*>(argument);
              const int rows = queue.product.block_rows();
              while (true) {
                pthread_mutex_lock(&queue.mutex);
                const int block = queue.next++;
                pthread_mutex_unlock(&queue.mutex);
                if (block >= rows * queue.product.block_columns()) return nullptr;
                given::compute_block(queue.product, block % rows, block / rows);
              }
            }
          - |
            Queue queue{product};
            std::vector<pthread_t> ids(threads - 1);
            for (pthread_t& id : ids) check(pthread_create(&id, nullptr, serve, &queue));
            serve(&queue);
            for (pthread_t id : ids) check(pthread_join(id, nullptr));

  openmp-product:
    wrong:
      - name: no-parallel
        edits: [{replace: "omp parallel for collapse(2) num_threads(threads)", with: "omp for collapse(2)"}]
        diagnosis: serial
        score: 0
      - name: no-for
        edits: [{replace: "parallel for collapse(2)", with: "parallel"}]
        diagnosis: race
        says: "`c`"
      - name: only-rows-are-shared
        edits: [{replace: " collapse(2)", with: ""}]
        diagnosis: uneven
        score: 7
    right:
      - name: cleared-first-and-dealt-on-demand
        blocks:
          - |
            const int columns = product.block_columns(), blocks = product.block_rows() * columns;
            int done = 0;
            #pragma omp parallel num_threads(threads)
            {
              #pragma omp for
              for (int i = 0; i < m * n; ++i) c[i] = -1;
              #pragma omp for schedule(dynamic)
              for (int block = 0; block < blocks; ++block) {
                given::compute_block(product, block / columns, block % columns);
                #pragma omp critical
                ++done;
              }
              if (done != blocks) std::abort();
            }
    harmless:
      - line: "row <= rows"
        reason: A block beyond the matrix is empty.
      - line: "column <= columns"
        reason: A block beyond the matrix is empty.

  mpi-product:
    wrong:
      - name: uses-the-b-of-rank-0
        edits: [{replace: "{own_a.data(), own_b.data(),", with: "{own_a.data(), b,"}]
        diagnosis: crash
        says: Only rank 0
      - name: rank-0-does-it-all
        blocks: ["if (rank == 0) given::compute_all_blocks({a, b, c, m, n, k, size});"]
        diagnosis: serial
        score: 0
      - name: gathers-only-on-rank-0
        edits: [{replace: "  MPI_Gatherv(", with: "  if (rank == 0) MPI_Gatherv("}]
        diagnosis: deadlock
        says: rank 0 waits in MPI_Gatherv
      - name: leftover-rows-dropped
        edits: [{replace: " + (other < m % ranks ? 1 : 0)", with: ""}]
        diagnosis: partly-written
    right:
      - name: sends-and-receives
        blocks:
          - |
            const auto first = [&](int r) { return static_cast<int>(1LL * m * r / ranks); };
            const auto rows = [&](int r) { return first(r + 1) - first(r); };
            if (rank == 0) {
              for (int r = 1; r < ranks; ++r) {
                MPI_Send(b, k * n, MPI_FLOAT, r, 0, MPI_COMM_WORLD);
                MPI_Send(a + first(r) * k, rows(r) * k, MPI_FLOAT, r, 1, MPI_COMM_WORLD);
              }
              given::compute_all_blocks({a, b, c, rows(0), n, k, size});
              for (int r = 1; r < ranks; ++r) {
                MPI_Recv(c + first(r) * n, rows(r) * n, MPI_FLOAT, r, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
              }
              return;
            }
            std::vector<float> own_a(rows(rank) * k), own_b(k * n), own_c(rows(rank) * n);
            MPI_Recv(own_b.data(), own_b.size(), MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Recv(own_a.data(), own_a.size(), MPI_FLOAT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            given::compute_all_blocks({own_a.data(), own_b.data(), own_c.data(), rows(rank), n, k, size});
            MPI_Send(own_c.data(), own_c.size(), MPI_FLOAT, 0, 2, MPI_COMM_WORLD);
    harmless:
      - line: "other <= ranks"
        reason: MPI never reads the extra count.

  cuda-product:
    wrong:
      - name: room-for-one-tile
        edits: [{replace: "2 * size * size * sizeof(float)", with: "size * size * sizeof(float)"}]
        diagnosis: out-of-bounds
      - name: both-tiles-in-one-place
        edits: [{replace: "tiles + size * size;", with: "tiles;"}]
        diagnosis: wrong-answer
      - name: no-tiles
        edits:
          - replace: "for (int i = 0; i < size; ++i) sum += a_tile[threadIdx.y * size + i] * b_tile[i * size + threadIdx.x];"
            with: "for (int i = first_inner; i < min(first_inner + size, k) && row < m && column < n; ++i) sum += a[row * k + i] * b[i * n + column];"
        diagnosis: over-budget
        score: 7
      - name: one-row-of-blocks-too-many
        edits: [{replace: "(m + size - 1) / size);", with: "m / size + 1);"}]
        diagnosis: invalid-launch
        says: m = 65535
    right:
      - name: tiles-of-the-largest-size
        edits:
          - {replace: "extern __shared__ float tiles[];", with: "__shared__ float tiles[2 * 32 * 32];"}
          - {replace: ", 2 * size * size * sizeof(float)>>>", with: ">>>"}
    harmless:
      - line: "first_inner <= k"
        reason: The extra tiles hold only zeros.
