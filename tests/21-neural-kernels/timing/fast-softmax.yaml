format: 1
peer: cudaMemcpy
shape: N x 4096 floats
size: 32768
awkward: -1
counted: 64
predicted: 512
unit: GB/s
tiers:
  - {percent: 70, points: 1}
  - {percent: 85, points: 3}
  - {percent: 93, points: 5}
sweep:  # a case is the length of a row
  - {size: 1048576, case: "128", shape: N x 128 floats}
  - {size: 131072, case: "1024", shape: N x 1024 floats}
  - {size: 32768, case: "4097", shape: N x 4097 floats}
  - {size: 8192, case: "16384", shape: N x 16384 floats}
  - {size: 2560, case: "50257", shape: N x 50257 floats}
recorded:
  - card: h200
    peer_us: 254
    rungs:
      - {name: 1-three-passes, us: 475, predicted_us: 394}
      - {name: 2-two-passes, us: 286, predicted_us: 274}
      - {name: 3-row-in-registers, us: 261, predicted_us: 265}
      - {name: solution, us: 255, predicted_us: 263}
  - card: h100
    peer_us: 356
    rungs:
      - {name: 1-three-passes, us: 513, predicted_us: 468}
      - {name: 2-two-passes, us: 487, predicted_us: 360}
      - {name: 3-row-in-registers, us: 355, predicted_us: 357}
      - {name: solution, us: 351, predicted_us: 357}
