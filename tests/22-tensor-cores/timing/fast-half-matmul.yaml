format: 1
peer: cuBLAS
peer_libraries: [cublas]
shape: N x N x 4096
size: 4096
awkward: 1
counted: 256
predicted: 512
slice: {sms: 2, memory_of: 16}  # at an eighth of the side, each product needs eight times the bytes from DRAM
unit: GFLOP/s
sweep:
  - {size: 1024, case: cube, shape: N cubed}
  - {size: 2048, case: cube, shape: N cubed}
  - {size: 8192, case: cube, shape: N cubed}
tiers:
  - {percent: 20, points: 1}
  - {percent: 40, points: 3}
  - {percent: 80, points: 5}
recorded:
  - card: h200
    peer_us: 186
    rungs:
      - {name: 1-wmma, us: 706, predicted_us: 532}
      - {name: 2-swizzled-mma, us: 546, predicted_us: 446}
      - {name: 3-pipeline, us: 380, predicted_us: 344}
      - {name: 4-wgmma, us: 214, predicted_us: 273}
      - {name: 5-producer-warp, us: 210, predicted_us: 216}
      - {name: 6-tma-stores, us: 195, predicted_us: 195}
      - {name: solution, us: 182, predicted_us: 193}
  - card: h100
    peer_us: 184
    rungs:
      - {name: 1-wmma, us: 686, predicted_us: 565}
      - {name: 2-swizzled-mma, us: 539, predicted_us: 446}
      - {name: 3-pipeline, us: 378, predicted_us: 344}
      - {name: 4-wgmma, us: 254, predicted_us: 309}
      - {name: 5-producer-warp, us: 213, predicted_us: 244}
      - {name: 6-tma-stores, us: 193, predicted_us: 219}
      - {name: solution, us: 179, predicted_us: 218}
