format: 1
peer: cuBLAS
peer_libraries: [cublas]
shape: N cubed
size: 4096
awkward: 1
counted: 256
predicted: 512
slice: {sms: 1, memory_of: 8}  # at an eighth of the side, each product needs eight times the bytes from DRAM
unit: GFLOP/s
tiers:
  - {percent: 25, points: 1}
  - {percent: 55, points: 3}
  - {percent: 80, points: 5}
sweep:
  - {size: 511}
  - {size: 512}
  - {size: 768}
  - {size: 1023}
  - {size: 1024}
  - {size: 1025}
  - {size: 1536}
  - {size: 2048}
  - {size: 3072}
  - {size: 8192}
  - {size: 4096, case: few-rows, shape: 64 x N x N}
  - {size: 4096, case: few-columns, shape: N x 64 x N}
  - {size: 4096, case: short-sums, shape: N x N x 64}
  - {size: 65536, case: long-sums, shape: 128 x 128 x N}
recorded:
  - card: h200
    peer_us: 2695
    rungs:
      - {name: 1-textbook, us: 25484, predicted_us: 27791}
      - {name: 2-shared-tiles, us: 16942, predicted_us: 16463}
      - {name: 3-register-tiles, us: 4552, predicted_us: 4075}
      - {name: 4-wide-loads, us: 3451, predicted_us: 3758}
      - {name: 5-two-buffers, us: 3109, predicted_us: 2796}
      - {name: 6-fragments, us: 2652, predicted_us: 2521}
      - {name: solution, us: 2612, predicted_us: 2510}
  - card: h100
    peer_us: 2649
    rungs:
      - {name: 1-textbook, us: 25047, predicted_us: 28961}
      - {name: 2-shared-tiles, us: 16694, predicted_us: 17081}
      - {name: 3-register-tiles, us: 4513, predicted_us: 4150}
      - {name: 4-wide-loads, us: 3402, predicted_us: 3901}
      - {name: 5-two-buffers, us: 3089, predicted_us: 2813}
      - {name: 6-fragments, us: 2629, predicted_us: 2527}
      - {name: solution, us: 2594, predicted_us: 2514}
