format: 1
peer: cuBLAS
peer_libraries: [cublas]
shape: N x N floats
size: 16384
awkward: 1
counted: 512
predicted: 2048
unit: GB/s
tiers:
  - {percent: 40, points: 1}
  - {percent: 70, points: 3}
  - {percent: 90, points: 5}
sweep:
  - {size: 512}
  - {size: 1024}
  - {size: 2048}
  - {size: 4096}
  - {size: 8192}
  - {size: 32768, case: few-rows, shape: 64 x N floats}
  - {size: 32768, case: few-columns, shape: N x 64 floats}
recorded:
  - card: h200
    peer_us: 539
    rungs:
      - {name: 1-naive, us: 4393, predicted_us: 3657}
      - {name: 2-tiles, us: 1215, predicted_us: 903}
      - {name: 3-loads-in-flight, us: 540, predicted_us: 524}
      - {name: 4-tile-order, us: 519, predicted_us: 524}
      - {name: solution, us: 519, predicted_us: 524}
  - card: h100
    peer_us: 738
    rungs:
      - {name: 1-naive, us: 5087, predicted_us: 4502}
      - {name: 2-tiles, us: 1271, predicted_us: 1089}
      - {name: 3-loads-in-flight, us: 741, predicted_us: 724}
      - {name: 4-tile-order, us: 733, predicted_us: 724}
      - {name: solution, us: 731, predicted_us: 711}
