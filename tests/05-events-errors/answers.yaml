format: 1
tasks:
  error-check:
    wrong:
      - name: only-waits
        edits: [{replace: 'check(cudaGetLastError(), "kernel launch", file, line);', with: ""}]
        diagnosis: unchecked-launch
        score: 4
      - name: never-waits
        edits: [{replace: 'check(cudaDeviceSynchronize(), "kernel execution", file, line);', with: ""}]
        diagnosis: unchecked-execution
      - name: waits-before-asking
        edits: [{replace: "check(cudaGetLastError(),", with: "cudaDeviceSynchronize(); check(cudaGetLastError(),"}]
        diagnosis: wrong-stage
      - name: line-of-the-function
        edits: [{replace: "file, line, what,", with: "__FILE__, __LINE__, what,"}]
        diagnosis: wrong-place
      - name: makes-the-call-twice
        edits: [{replace: "check((call),", with: "check((call) == cudaSuccess ? cudaSuccess : (call),"}]
        diagnosis: call-repeated
      - name: crashes-after-the-message
        edits: [{replace: "exit(EXIT_FAILURE);", with: "*static_cast<volatile int*>(nullptr) = 0;"}]
        diagnosis: crash
    right:
      - name: statement-macros-and-peeking
        blocks:
          - |
            if (status != cudaSuccess) {
              fprintf(stderr, "%s in %s\n  at line %d of %s\n", cudaGetErrorName(status), what, line, file);
              exit(3);
            }
          - |
            check(cudaPeekAtLastError(), "Launch", file, line);
            check(cudaStreamSynchronize(nullptr), "Execution", file, line);
          - |
            #define CHECK(call) do { const cudaError_t e = call; check(e, #call, __FILE__, __LINE__); } while (0)
            #define CHECK_KERNEL() do { check_kernel(__FILE__, __LINE__); } while (0)
      - name: aborts
        edits: [{replace: "exit(EXIT_FAILURE);", with: "abort();"}]
      - name: throws
        edits: [{replace: "exit(EXIT_FAILURE);", with: "throw status;"}]

  reverse:
    wrong:
      - name: every-thread-swaps
        edits:
          - {replace: "left >= n / 2", with: "left >= n"}
          - {replace: "(pairs + block_size - 1)", with: "(n + block_size - 1)"}
        diagnosis: race
        score: 0
      - name: swap-without-saving
        edits: [{replace: "values[right] = saved;", with: ""}]
        diagnosis: half-a-swap
      - name: time-read-before-the-event-ends
        edits: [{replace: "CUDA_CHECK(cudaEventSynchronize(stop));", with: ""}]
        diagnosis: bad-api-call
        says: cudaEventSynchronize
      - name: both-events-before-the-launch
        edits:
          - {replace: "CUDA_CHECK(cudaEventRecord(stop));", with: ""}
          - {replace: "cudaEventRecord(start));", with: "cudaEventRecord(start)); CUDA_CHECK(cudaEventRecord(stop));"}
        diagnosis: not-timed
        score: 6
      - name: time-in-seconds
        edits: [{replace: "return milliseconds;", with: "return milliseconds / 1000;"}]
        diagnosis: wrong-time
      - name: event-never-destroyed
        edits: [{replace: "CUDA_CHECK(cudaEventDestroy(stop));", with: ""}]
        diagnosis: not-destroyed
    right:
      - name: grid-stride-and-a-device-wait
        blocks:
          - |
            for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n - 1 - i; i += gridDim.x * blockDim.x) {
              const float a = values[i], b = values[n - 1 - i];
              values[i] = b;
              values[n - 1 - i] = a;
            }
          - |
            cudaEvent_t events[2];
            for (cudaEvent_t& event : events) cudaEventCreateWithFlags(&event, cudaEventBlockingSync);
            cudaEventRecord(events[0], 0);
            reverse_kernel<<<4, 64>>>(device_values, n);
            cudaEventRecord(events[1], 0);
            cudaDeviceSynchronize();
            float ms;
            cudaEventElapsedTime(&ms, events[0], events[1]);
            for (cudaEvent_t event : events) cudaEventDestroy(event);
            return ms;

  mend-launch:
    wrong:
      - name: arguments-still-swapped
        edits: [{replace: "<<<blocks, block_size>>>", with: "<<<block_size, blocks>>>"}]
        diagnosis: invalid-launch
        says: 1250
      - name: launch-still-unchecked
        edits: [{replace: "return cudaGetLastError();", with: "return cudaDeviceSynchronize();"}]
        diagnosis: unchecked-launch
        score: 3
      - name: ends-the-program
        edits: [{replace: "return cudaGetLastError();", with: "CUDA_CHECK(cudaGetLastError()); return cudaSuccess;"}]
        diagnosis: exited
    right:
      - name: checks-and-then-waits
        edits:
          - replace: "return cudaGetLastError();"
            with: "const cudaError_t e = cudaGetLastError(); return e != cudaSuccess ? e : cudaDeviceSynchronize();"

  mend-memory:
    wrong:
      - name: guard-unmended
        edits: [{replace: "i < n - 1", with: "i < n"}]
        diagnosis: out-of-bounds
      - name: copy-unmended
        edits: [{replace: "heights, height_bytes, cudaMemcpy", with: "heights, step_bytes, cudaMemcpy"}]
        diagnosis: uninitialized-read
      - name: leak-unmended
        edits: [{replace: "CUDA_CHECK(cudaFree(device_steps));", with: ""}]
        diagnosis: leak
    right:
      - name: looks-backwards
        blocks: ["if (i > 0 && i < n) steps[i - 1] = heights[i] - heights[i - 1];", ~, ~]

  mend-race:
    wrong:
      - name: reads-before-it-writes
        edits:
          - {replace: "out[i] = in[(i + shift) % n];", with: "{ const float v = in[(i + shift) % n]; out[i] = v; }"}
          - {replace: ">>>(device_before,", with: ">>>(device_values,"}
        diagnosis: race
      - name: result-left-in-the-copy
        edits: [{replace: ">>>(device_before, device_values,", with: ">>>(device_values, device_before,"}]
        diagnosis: never-written
      - name: copy-never-freed
        edits: [{replace: "CUDA_CHECK(cudaFree(device_before));", with: ""}]
        diagnosis: leak
      - name: shift-overflows
        edits: [{replace: "shift %= n;", with: ""}]
        diagnosis: out-of-bounds
        says: too large for an int
        score: 4
    right:
      - name: rotates-into-the-second-array
        blocks:
          - |
            float* rotated;
            cudaMalloc(&rotated, n * sizeof(float));
            rotate_kernel<<<blocks, block_size>>>(device_values, rotated, n, shift);
            cudaMemcpy(device_values, rotated, n * sizeof(float), cudaMemcpyDeviceToDevice);
            cudaFree(rotated);

  overlap:
    wrong:
      - name: pageable-memory
        blocks: ["return new unsigned[n];", "delete[] keys;", ~]
        diagnosis: pageable-memory
        score: 6
      - name: one-stream
        edits: [{replace: "stream_count = 2", with: "stream_count = 1"}]
        diagnosis: one-stream
      - name: kernel-in-the-default-stream
        edits: [{replace: "block_size, 0, stream>>>", with: "block_size>>>"}]
        diagnosis: no-overlap
      - name: never-waits
        edits: [{replace: "CUDA_CHECK(cudaStreamSynchronize(stream));", with: ""}]
        diagnosis: missing-sync
      - name: last-chunk-dropped
        edits: [{replace: "first < n;", with: "first + chunk_size <= n;"}]
        diagnosis: last-chunk-lost
    right:
      - name: stage-by-stage
        blocks:
          - "void* keys; cudaHostAlloc(&keys, n * sizeof(unsigned), cudaHostAllocDefault); return (unsigned*)keys;"
          - ~
          - |
            cudaStream_t streams[2];
            for (auto& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
            for (int stage = 0; stage < 3; ++stage) {
              for (int at = 0, turn = 0; at < n; at += chunk_size, turn ^= 1) {
                const int count = std::min(chunk_size, n - at);
                if (stage == 0) cudaMemcpyAsync(device_keys + at, keys + at, count * 4, cudaMemcpyDefault, streams[turn]);
                if (stage == 1) scramble_kernel<<<count / 128 + 1, 128, 0, streams[turn]>>>(device_keys + at, count);
                if (stage == 2) cudaMemcpyAsync(keys + at, device_keys + at, count * 4, cudaMemcpyDefault, streams[turn]);
              }
            }
            cudaDeviceSynchronize();
            for (auto stream : streams) cudaStreamDestroy(stream);
    unfit:
      - kind: a download after every launch
        reason: The host waits for each download, so nothing overlaps.
