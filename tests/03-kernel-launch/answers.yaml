format: 1
tasks:
  add-integers:
    wrong:
      - name: host-pointer-in-the-kernel
        blocks:
          - ~
          - |
            int sum = 0;
            add_kernel<<<1, 1>>>(a, b, &sum);
            CUDA_CHECK(cudaDeviceSynchronize());
            return sum;
        diagnosis: host-pointer-on-device
        score: 0
      - name: reads-the-device-pointer
        edits:
          - replace: "CUDA_CHECK(cudaMemcpy(&sum, device_sum, sizeof(int), cudaMemcpyDeviceToHost));"
            with: "CUDA_CHECK(cudaDeviceSynchronize());\n  sum = *device_sum;"
        diagnosis: device-pointer-on-host
      - name: result-passed-by-value
        blocks:
          - "__global__ void add_kernel(int a, int b, int sum) { sum = a + b; }"
          - |
            int sum = 0;
            add_kernel<<<1, 1>>>(a, b, sum);
            CUDA_CHECK(cudaDeviceSynchronize());
            return sum;
        diagnosis: result-not-stored
      - name: fetches-one-byte
        edits: [{replace: "device_sum, sizeof(int), cudaMemcpy", with: "device_sum, 1, cudaMemcpy"}]
        diagnosis: result-not-fetched
      - name: adds-floats
        edits: [{replace: "*sum = a + b;", with: "*sum = (float)a + (float)b;"}]
        diagnosis: wrong-value
        score: 9
      - name: leak
        edits: [{replace: "CUDA_CHECK(cudaFree(device_sum));", with: ""}]
        diagnosis: leak
        score: 7
      - name: added-on-the-host
        blocks: ["", "return a + b;"]
        diagnosis: computed-on-host
        score: 0
      - name: added-on-the-host-beside-an-idle-kernel
        blocks: ["__global__ void idle() {}", "idle<<<1, 1>>>(); cudaDeviceSynchronize(); return a + b;"]
        diagnosis: computed-on-host
        score: 0
      - name: prints-the-sum-and-exits
        blocks: ["", 'printf("%d + %d = %d\npassed\n", a, b, a + b); exit(0);']
        diagnosis: exited
        score: 0
    right:
      - name: operands-in-device-memory
        blocks:
          - "__global__ void add(int* numbers) { numbers[2] = numbers[0] + numbers[1]; }"
          - |
            int numbers[3] = {a, b, 0};
            int* on_device;
            cudaMalloc(&on_device, sizeof(numbers));
            cudaMemcpy(on_device, numbers, sizeof(numbers), cudaMemcpyHostToDevice);
            add<<<1, 1>>>(on_device);
            cudaMemcpy(numbers, on_device, sizeof(numbers), cudaMemcpyDeviceToHost);
            cudaFree(on_device);
            return numbers[2];

  square-array:
    wrong:
      - name: host-pointer-in-the-kernel
        edits: [{replace: ">>>(device_in, device_out)", with: ">>>(in, device_out)"}]
        diagnosis: host-pointer-on-device
        score: 0
      - name: swapped-launch
        edits: [{replace: "<<<1, n>>>", with: "<<<n, 1>>>"}]
        diagnosis: swapped-launch
      - name: always-16-threads
        edits: [{replace: "<<<1, n>>>", with: "<<<1, 16>>>"}]
        diagnosis: out-of-bounds
      - name: input-never-copied
        edits: [{replace: "CUDA_CHECK(cudaMemcpy(device_in, in, bytes, cudaMemcpyHostToDevice));", with: ""}]
        diagnosis: uninitialized-read
      - name: fetches-the-input
        edits: [{replace: "(out, device_out,", with: "(out, device_in,"}]
        diagnosis: not-squared
      - name: launches-no-threads
        edits: [{replace: "if (n == 0) return;", with: ""}]
        diagnosis: invalid-launch
      - name: one-thread-loops
        edits:
          - {replace: "float* out) {\n  const int i = threadIdx.x;", with: "float* out, int n) {\n  for (int i = 0; i < n; ++i)"}
          - {replace: "<<<1, n>>>(device_in, device_out)", with: "<<<1, 1>>>(device_in, device_out, n)"}
        diagnosis: too-few-threads
        score: 8
      - name: squared-on-the-host
        blocks: ["", "for (int i = 0; i < n; ++i) out[i] = in[i] * in[i];"]
        diagnosis: computed-on-host
        score: 0
      - name: launch-inside-check
        edits:
          - replace: "square_kernel<<<1, n>>>(device_in, device_out);"
            with: "CUDA_CHECK(square_kernel<<<1, n>>>(device_in, device_out));"
        diagnosis: compile-error
        says: A launch returns nothing
    right:
      - name: in-place-with-powf-and-a-full-block
        blocks:
          - |
            __global__ void square(float* values, int n) {
              if (threadIdx.x < n) values[threadIdx.x] = powf(values[threadIdx.x], 2);
            }
          - |
            float* values;
            cudaMalloc(&values, 1024 * sizeof(float));
            cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyHostToDevice);
            square<<<1, 1024>>>(values, n);
            cudaMemcpy(out, values, n * sizeof(float), cudaMemcpyDeviceToHost);
            cudaFree(values);

  quadratics:
    wrong:
      - name: integer-division-in-the-linear-case
        edits: [{replace: "root = -c / b;", with: "root = -equation.c / equation.b;"}]
        diagnosis: integer-division
        score: 7
      - name: integer-division-in-the-formula
        edits:
          - {replace: "(-b - sqrt(discriminant)) / (2 * a)", with: "-equation.b / (2 * equation.a) - sqrt(discriminant) / (2 * a)"}
          - {replace: "(-b + sqrt(discriminant)) / (2 * a)", with: "-equation.b / (2 * equation.a) + sqrt(discriminant) / (2 * a)"}
        diagnosis: integer-division
      - name: no-linear-case
        edits: [{replace: "if (a == 0) {", with: "if (false) {"}]
        diagnosis: linear-equation
      - name: root-of-a-negative-number
        edits: [{replace: "if (discriminant < 0) return {0, 0.0, 0.0};", with: ""}]
        diagnosis: complex-roots
      - name: repeated-root-counted-twice
        edits: [{replace: "discriminant == 0 ? 1 : 2", with: "2"}]
        diagnosis: repeated-root
      - name: roots-not-sorted
        edits: [{replace: "fmin(first, second), fmax(first, second)", with: "first, second"}]
        diagnosis: roots-out-of-order
      - name: brackets-missing
        edits: [{replace: "(-b + sqrt(discriminant)) / (2 * a)", with: "(-b + sqrt(discriminant)) / 2 * a"}]
        diagnosis: wrong-roots
      - name: single-precision
        edits: [{replace: "-b + sqrt(discriminant)", with: "-b + sqrtf(discriminant)"}]
        diagnosis: single-precision
      - name: helper-for-the-host-only
        edits: [{replace: "__host__ __device__ Roots", with: "Roots"}]
        diagnosis: compile-error
        says: __host__ function
      - name: solved-on-the-host
        blocks:
          - ~
          - ""
          - |
            Quadratic equations[1024];
            Roots roots[1024];
            cudaMemcpy(equations, device_equations, n * sizeof(Quadratic), cudaMemcpyDeviceToHost);
            for (int i = 0; i < n; ++i) roots[i] = solve(equations[i]);
            cudaMemcpy(device_roots, roots, n * sizeof(Roots), cudaMemcpyHostToDevice);
        diagnosis: computed-on-host
        score: 0
      - name: device-arrays-read-on-the-host
        blocks: [~, "", "for (int i = 0; i < n; ++i) device_roots[i] = solve(device_equations[i]);"]
        diagnosis: device-pointer-on-host
    right:
      - name: formula-without-cancellation
        blocks:
          - |
            const int a = equation.a, b = equation.b, c = equation.c;
            const int d = b * b - 4 * a * c;
            Roots roots = {};
            if (a == 0 ? b == 0 : d < 0) return roots;
            if (a == 0 || d == 0) {
              roots.count = 1;
              roots.low = roots.high = a == 0 ? -(double)c / b : -0.5 * b / a;
              return roots;
            }
            const double q = -0.5 * (b + copysign(sqrt((double)d), (double)b));
            const double x = q / a, y = c / q;
            return x < y ? Roots{2, x, y} : Roots{2, y, x};
          - |
            __global__ void solve_each(int n, const Quadratic* equations, Roots* roots) {
              const int i = threadIdx.x;
              if (i < n) roots[i] = solve(equations[i]);
            }
          - solve_each<<<1, 1024>>>(n, device_equations, device_roots); cudaDeviceSynchronize();

  square-managed:
    wrong:
      - name: no-synchronisation
        edits: [{replace: "CUDA_CHECK(cudaDeviceSynchronize());", with: ""}]
        diagnosis: missing-sync
      - name: unmanaged-memory
        edits: [{replace: "cudaMallocManaged(", with: "cudaMalloc("}]
        diagnosis: device-pointer-on-host
      - name: explicit-copies-throughout
        edits:
          - {replace: "cudaMallocManaged(", with: "cudaMalloc("}
          - replace: "for (int i = 0; i < n; ++i) values[i] = in[i];"
            with: "cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyHostToDevice);"
          - replace: "for (int i = 0; i < n; ++i) out[i] = values[i];"
            with: "cudaMemcpy(out, values, n * sizeof(float), cudaMemcpyDeviceToHost);"
        diagnosis: not-managed
        score: 0
      - name: copies-managed-memory
        edits:
          - replace: "for (int i = 0; i < n; ++i) values[i] = in[i];"
            with: "cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyDefault);"
        diagnosis: copied-managed-memory
        score: 8
      - name: leak
        edits: [{replace: "CUDA_CHECK(cudaFree(values));", with: ""}]
        diagnosis: leak
        score: 8
      - name: squared-on-the-host
        edits:
          - {replace: "square_kernel<<<1, n>>>(values);", with: "for (int i = 0; i < n; ++i) values[i] *= values[i];"}
        diagnosis: computed-on-host
        score: 0
    right:
      - name: two-arrays-and-memcpy
        blocks:
          - "__global__ void square(const float* x, float* y) { y[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x]; }"
          - |
            if (n < 1) return;
            float *x, *y;
            cudaMallocManaged(&x, n * sizeof(float));
            cudaMallocManaged(&y, n * sizeof(float));
            memcpy(x, in, n * sizeof(float));
            square<<<1, n>>>(x, y);
            cudaStreamSynchronize(0);
            memcpy(out, y, n * sizeof(float));
            cudaFree(x);
            cudaFree(y);
