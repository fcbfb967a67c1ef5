format: 1
tasks:
  gradient:
    wrong:
      - name: row-length-from-grid
        edits: [{replace: "pixels[y * width + x]", with: "pixels[y * gridDim.x * blockDim.x + x]"}]
        diagnosis: row-length-from-grid
        says: 37x21-difference.png
      - name: guards-only-y
        edits: [{replace: "x >= width || y >= height", with: "y >= height"}]
        diagnosis: race
      - name: guards-only-y-and-stores-a-channel-at-a-time
        edits:
          - {replace: "x >= width || y >= height", with: "y >= height"}
          - replace: "pixels[y * width + x] = Pixel{red, green, 128, 255};"
            with: "Pixel& pixel = pixels[y * width + x]; pixel.r = red; pixel.g = green; pixel.b = 128; pixel.a = 255;"
        diagnosis: race
      - name: blue-first
        edits: [{replace: "Pixel{red, green, 128, 255}", with: "Pixel{128, green, red, 255}"}]
        diagnosis: channel-order
        says: b, g, r, a
      - name: origin-at-the-bottom
        edits: [{replace: "green = 256 * y / height;", with: "green = 256 * (height - 1 - y) / height;"}]
        diagnosis: flipped-origin
      - name: grid-rounded-down
        edits:
          - replace: "grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y)"
            with: "grid(width / block.x, height / block.y)"
        diagnosis: ragged-edges
      - name: divides-first
        edits:
          - {replace: "red = 256 * x / width;", with: "red = x / width * 256;"}
          - {replace: "green = 256 * y / height;", with: "green = y / height * 256;"}
        diagnosis: divided-first
      - name: alpha-left-out
        edits: [{replace: "128, 255}", with: "128}"}]
        diagnosis: wrong-alpha
      - name: comma-for-dim3
        edits:
          - {replace: "block(16, 16);", with: "block = (16, 16);"}
          - {replace: "const dim3 grid(", with: "const dim3 grid = ("}
          - {replace: "(height + block.y - 1) / block.y", with: "(height + 15) / 16"}
        diagnosis: grid-too-small
        says: the comma keeps only the last number
    right:
      - name: one-dimensional-and-a-channel-at-a-time
        blocks:
          - |
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < width * height) {
              pixels[i].r = static_cast<float>(i % width) / width * 256;
              pixels[i].g = static_cast<float>(i / width) / height * 256;
              pixels[i].b = 128;
              pixels[i].a = 255;
            }
          - "gradient_kernel<<<width * height / 128 + 1, 128>>>(device_pixels, width, height);"

  chessboard:
    wrong:
      - name: counts-from-the-top
        edits: [{replace: "(height - 1 - y) / square_size", with: "y / square_size"}]
        diagnosis: flipped-origin
      - name: height-minus-y
        edits: [{replace: "(height - 1 - y)", with: "(height - y)"}]
        diagnosis: flip-off-by-one
      - name: a-block-per-square
        edits:
          - {replace: "x / square_size", with: "blockIdx.x"}
          - {replace: "(height - 1 - y) / square_size", with: "gridDim.y - 1 - blockIdx.y"}
        diagnosis: squares-from-blocks
      - name: grid-of-height-by-width
        edits:
          - replace: "grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y)"
            with: "grid((height + block.x - 1) / block.x, (width + block.y - 1) / block.y)"
        diagnosis: grid-too-small
    right:
      - name: wide-blocks-and-flipped-rows
        edits:
          - {replace: "(height - 1 - y) / square_size", with: "y / square_size"}
          - {replace: "pixels[y * width + x]", with: "pixels[(height - 1 - y) * width + x]"}
          - {replace: "block(16, 16)", with: "block(32, 8)"}

  greyscale:
    wrong:
      - name: weights-for-bgr
        edits:
          - {replace: "0.299f * colour.r", with: "0.299f * colour.b"}
          - {replace: "0.114f * colour.b", with: "0.114f * colour.r"}
        diagnosis: channel-order
      - name: truncates
        edits: [{replace: "lroundf(brightness)", with: "brightness"}]
        diagnosis: rounded-down
      - name: makes-it-opaque
        edits: [{replace: "grey, colour.a}", with: "grey, 255}"}]
        diagnosis: wrong-alpha
      - name: warps-run-down-columns
        edits:
          - {replace: "blockDim.x + threadIdx.x", with: "blockDim.x + threadIdx.y"}
          - {replace: "blockDim.y + threadIdx.y", with: "blockDim.y + threadIdx.x"}
        diagnosis: over-budget
        score: 8
    right:
      - name: integer-weights
        edits:
          - {replace: "lroundf(brightness)", with: "(299 * colour.r + 587 * colour.g + 114 * colour.b + 500) / 1000"}
          - {replace: "const float brightness = 0.299f * colour.r + 0.587f * colour.g + 0.114f * colour.b;", with: ""}

  blur:
    wrong:
      - name: divides-by-the-whole-box
        edits: [{replace: "Pixel blurred =", with: "count = (2 * radius + 1) * (2 * radius + 1); Pixel blurred ="}]
        diagnosis: dark-border
      - name: spare-threads-leave-before-loading
        edits:
          - replace: "const int side ="
            with: "if (left + radius + threadIdx.x >= width || top + radius + threadIdx.y >= height) return; const int side ="
        diagnosis: uninitialized-read
      - name: boxes-from-global-memory
        edits: [{replace: "tile[box_y - top][box_x - left]", with: "in[box_y * width + box_x]"}]
        diagnosis: over-budget
        says: 81 boxes
    right:
      - name: widest-halo-padded-with-zeros
        blocks:
          - |
            __shared__ Pixel tile[tile_side * tile_side];
            const int x0 = blockIdx.x * block_side, y0 = blockIdx.y * block_side, tx = threadIdx.x, ty = threadIdx.y;
            for (int i = ty * block_side + tx; i < tile_side * tile_side; i += block_side * block_side) {
              const int x = x0 - max_radius + i % tile_side, y = y0 - max_radius + i / tile_side;
              tile[i] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : Pixel{};
            }
            __syncthreads();
            const int x = x0 + tx, y = y0 + ty;
            if (x >= width || y >= height) return;
            float r = 0, g = 0, b = 0;
            for (int dy = -radius; dy <= radius; ++dy) {
              for (int dx = -radius; dx <= radius; ++dx) {
                const Pixel p = tile[(ty + max_radius + dy) * tile_side + tx + max_radius + dx];
                r += p.r, g += p.g, b += p.b;
              }
            }
            const float share = 1.0f / ((min(x + radius, width - 1) - max(x - radius, 0) + 1) *
                                        (min(y + radius, height - 1) - max(y - radius, 0) + 1));
            Pixel result = in[y * width + x];
            result.r = rintf(r * share), result.g = rintf(g * share), result.b = rintf(b * share);
            out[y * width + x] = result;
    harmless:
      - line: "column < side"
        reason: The extra column lands in the row's padding, and no box reads it.

  mandelbrot:
    wrong:
      - name: imaginary-axis-down
        edits: [{replace: "top - y * spacing;", with: "top + y * spacing;"}]
        diagnosis: flipped-origin
      - name: no-temporary
        edits: [{replace: "2.0f * re * im", with: "2.0f * next_re * im"}]
        diagnosis: new-value-used
      - name: square-compared-with-two
        edits: [{replace: "<= 4.0f", with: "<= 2.0f"}]
        diagnosis: wrong-radius
      - name: starts-at-c
        edits:
          - {replace: "float re = 0.0f;", with: "float re = c_re;"}
          - {replace: "float im = 0.0f;", with: "float im = c_im;"}
        diagnosis: count-off-by-one
    right:
      - name: factored-square-and-hypot
        edits:
          - {replace: "re * re + im * im <= 4.0f", with: "hypotf(re, im) <= 2.0f"}
          - {replace: "re * re - im * im + c_re", with: "(re - im) * (re + im) + c_re"}
          - {replace: "block(16, 16)", with: "block(8, 8)"}
