format: 1
tasks:
  round-trip:
    wrong:
      - name: counts-for-bytes
        edits: [{replace: "n * sizeof(float);", with: "n;"}]
        diagnosis: counts-for-bytes
        score: 0
      - name: allocates-counts
        edits: [{replace: "cudaMalloc(&device_first, bytes)", with: "cudaMalloc(&device_first, n)"}]
        diagnosis: out-of-bounds
      - name: wrong-direction
        edits: [{replace: cudaMemcpyDeviceToHost, with: cudaMemcpyHostToDevice}]
        diagnosis: bad-api-call
      - name: plain-memcpy
        edits:
          - replace: "CUDA_CHECK(cudaMemcpy(out, device_second, bytes, cudaMemcpyDeviceToHost));"
            with: "for (int i = 0; i < n; ++i) out[i] = device_second[i];"
        diagnosis: device-pointer-on-host
      - name: skips-the-device
        blocks: ["for (int i = 0; i < n; ++i) out[i] = in[i];"]
        diagnosis: skipped-the-device
        score: 0
      - name: host-to-host
        blocks: ["CUDA_CHECK(cudaMemcpy(out, in, n * sizeof(float), cudaMemcpyHostToHost));"]
        diagnosis: skipped-the-device
      - name: fetches-the-first-array
        edits: [{replace: "(out, device_second,", with: "(out, device_first,"}]
        diagnosis: no-device-to-device
        score: 8
      - name: leak
        edits: [{replace: "CUDA_CHECK(cudaFree(device_second));", with: ""}]
        diagnosis: leak
        score: 7
      - name: double-free
        edits: [{replace: "cudaFree(device_second)", with: "cudaFree(device_first)"}]
        diagnosis: bad-api-call
      - name: freed-too-soon
        edits:
          - {replace: "CUDA_CHECK(cudaFree(device_second));", with: ""}
          - replace: "CUDA_CHECK(cudaMemcpy(out,"
            with: "CUDA_CHECK(cudaFree(device_second));\n  CUDA_CHECK(cudaMemcpy(out,"
        diagnosis: use-after-free
      - name: prints-passed-and-exits
        blocks: ['printf("passed\n"); exit(0);']
        diagnosis: exited
        score: 0
      - name: address-of-the-pointer
        edits: [{replace: "cudaMemcpy(out, device_second", with: "cudaMemcpy(&out, device_second"}]
        diagnosis: out-of-bounds
        says: cudaMemcpy(&out
    right:
      - name: one-allocation-and-default-directions
        blocks:
          - |
            float* both;
            cudaMalloc((void**)&both, (2 * n + 1) * sizeof(*both));
            cudaMemcpy(both, in, n * sizeof(*both), cudaMemcpyDefault);
            cudaMemcpy(both + n, both, n * sizeof(*both), cudaMemcpyDefault);
            cudaMemcpy(out, both + n, n * sizeof(*both), cudaMemcpyDefault);
            cudaFree(both);
      - name: no-special-case-for-zero
        edits: [{replace: "if (n == 0) return;", with: ""}]

  copy-part:
    wrong:
      - name: counts-for-bytes
        edits: [{replace: "part, count * sizeof(float)", with: "part, count"}]
        diagnosis: counts-for-bytes
      - name: offset-in-bytes
        edits: [{replace: "(part, device_array + first,", with: "(part, device_array + first * sizeof(float),"}]
        diagnosis: offset-in-bytes
      - name: offset-ignored
        edits: [{replace: "(device_array + first, part,", with: "(device_array, part,"}]
        diagnosis: offset-ignored
      - name: reads-through-the-device-pointer
        blocks: ["for (int i = 0; i < count; ++i) part[i] = device_array[first + i];", ~]
        diagnosis: device-pointer-on-host
      - name: a-copy-per-element
        blocks:
          - |
            for (int i = 0; i < count; ++i) {
              CUDA_CHECK(cudaMemcpy(part + i, device_array + first + i, sizeof(float), cudaMemcpyDeviceToHost));
            }
          - ~
        diagnosis: many-copies
        score: 7
      - name: fetches-from-the-start
        blocks:
          - |
            float* all = new float[first + count];
            CUDA_CHECK(cudaMemcpy(all, device_array, (first + count) * sizeof(float), cudaMemcpyDeviceToHost));
            for (int i = 0; i < count; ++i) part[i] = all[first + i];
            delete[] all;
          - ~
        diagnosis: copied-too-much
        score: 7
    right:
      - name: byte-pointers-and-addresses
        blocks:
          - |
            const char* start = (const char*)device_array + 4 * first;
            if (count > 0) cudaMemcpy(part, start, 4 * count, cudaMemcpyDefault);
          - cudaMemcpy(&device_array[first], &part[0], sizeof(*part) * count, cudaMemcpyHostToDevice);

  allocation-cost:
    wrong:
      - name: returns-what-was-asked
        blocks: ["return bytes;"]
        diagnosis: not-measured
        score: 0
      - name: hard-coded-step
        blocks: ["const size_t step = 2 << 20; return (bytes + step - 1) / step * step;"]
        diagnosis: not-measured
        score: 0
      - name: measures-after-the-free
        edits:
          - {replace: "CUDA_CHECK(cudaMemGetInfo(&free_after, &total));", with: ""}
          - replace: "return free_before"
            with: "CUDA_CHECK(cudaMemGetInfo(&free_after, &total));\n  return free_before"
        diagnosis: measured-too-late
      - name: subtracts-backwards
        edits: [{replace: "free_before - free_after", with: "free_after - free_before"}]
        diagnosis: wrong-sign
      - name: subtracts-from-the-total
        edits: [{replace: "free_before - free_after", with: "total - free_after"}]
        diagnosis: wrong-cost
      - name: difference-in-an-int
        edits: [{replace: "free_before - free_after", with: "(int)(free_before - free_after)"}]
        diagnosis: wrong-cost
        score: 7
      - name: leak
        edits: [{replace: "CUDA_CHECK(cudaFree(device_memory));", with: ""}]
        diagnosis: leak
        score: 7
      - name: checked-allocation
        edits: [{replace: "status == cudaErrorMemoryAllocation", with: "false"}]
        diagnosis: stops-when-memory-is-short
      - name: status-ignored
        edits: [{replace: "status == cudaErrorMemoryAllocation", with: "false"}, {replace: "CUDA_CHECK(status);", with: ""}]
        diagnosis: failure-unnoticed
    right:
      - name: compares-memory-in-use
        blocks:
          - |
            auto in_use = [] {
              size_t available, total;
              cudaMemGetInfo(&available, &total);
              return (long long)(total - available);
            };
            if (bytes == 0) return 0;
            const long long before = in_use();
            char* memory;
            if (cudaMalloc(&memory, bytes) != cudaSuccess) return -1;
            const long long cost = in_use() - before;
            cudaFree(memory);
            return cost;
    unfit:
      - {kind: managed memory, reason: The task measures cudaMalloc itself.}
      - {kind: Thrust as storage, reason: The task measures cudaMalloc itself.}

  device-buffer:
    harmless:
      - line: "if (n > 0) CUDA_CHECK(cudaMalloc"
        reason: Allocating 0 bytes succeeds, and gives a null pointer.
      - line: "if (size_ > 0) CUDA_CHECK(cudaMemcpy"
        reason: Copying 0 bytes succeeds, and touches nothing.
    wrong:
      - name: never-frees
        edits: [{replace: "cudaFree(data_);  //", with: "//"}]
        diagnosis: leak
        score: 0
      - name: move-keeps-the-pointer
        edits: [{replace: "other.data_ = nullptr;", with: ""}]
        diagnosis: bad-api-call
      - name: move-keeps-the-size
        edits: [{replace: "other.size_ = 0;", with: ""}]
        diagnosis: source-not-emptied
      - name: assignment-leaks-the-old-array
        edits: [{replace: "CUDA_CHECK(cudaFree(data_));", with: ""}]
        diagnosis: leak
        score: 6
      - name: no-test-for-self
        edits: [{replace: "if (this == &other) return *this;", with: ""}]
        diagnosis: self-move
      - name: uploads-counts
        edits: [{replace: "values, size_ * sizeof(float)", with: "values, size_"}]
        diagnosis: counts-for-bytes
      - name: host-memory
        blocks:
          - "if (n > 0) data_ = new float[n]; size_ = n;"
          - "delete[] data_;"
          - ~
          - "if (this != &other) { delete[] data_; take_from(other); }"
          - "for (int i = 0; i < size_; ++i) data_[i] = values[i];"
          - "for (int i = 0; i < size_; ++i) values[i] = data_[i];"
          - ~
        diagnosis: skipped-the-device
        score: 0
    right:
      - name: exchange-and-swap
        blocks:
          - "size_ = n; if (n) cudaMalloc(&data_, sizeof(float) * n);"
          - "if (data_) cudaFree(data_);"
          - "data_ = std::exchange(other.data_, nullptr); size_ = std::exchange(other.size_, 0);"
          - "DeviceBuffer taken(std::move(other)); std::swap(data_, taken.data_); std::swap(size_, taken.size_);"
          - "cudaMemcpy(data_, values, sizeof(float) * size_, cudaMemcpyHostToDevice);"
          - "cudaMemcpy(values, data_, sizeof(float) * size_, cudaMemcpyDeviceToHost);"
          - ""
