format: 1
peer: unfused cuBLAS
peer_libraries: [cublas]
shape: N tokens
size: 4096
awkward: 1
counted: 256
predicted: 2048
slice: {sms: 1, memory_of: 2}  # at half the length, each product needs twice the bytes from DRAM
unit: GFLOP/s
tiers:
  - {percent: 100, points: 1}
  - {percent: 200, points: 3}
  - {percent: 350, points: 5}
sweep:
  - {size: 512, case: all-heads}
  - {size: 1024, case: all-heads}
  - {size: 2048, case: all-heads}
  - {size: 8192, case: all-heads}
recorded:
  - card: h200
    peer_us: 2301
    rungs:
      - {name: 1-cuda-cores, us: 12180, predicted_us: 10199}
      - {name: 2-mma, us: 910, predicted_us: 951}
      - {name: 3-lean-softmax, us: 426, predicted_us: 444}
      - {name: 4-wgmma, us: 290, predicted_us: 288}
      - {name: solution, us: 256, predicted_us: 240}
  - card: h100
    peer_us: 3140
    rungs:
      - {name: 1-cuda-cores, us: 11815, predicted_us: 10630}
      - {name: 2-mma, us: 903, predicted_us: 966}
      - {name: 3-lean-softmax, us: 424, predicted_us: 457}
      - {name: 4-wgmma, us: 289, predicted_us: 309}
      - {name: solution, us: 255, predicted_us: 254}
