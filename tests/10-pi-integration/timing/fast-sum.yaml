format: 1
peer: CUB
shape: N floats
size: 268435456
awkward: -3
counted: 262144
predicted: 4194304
runs: 101  # the best answers differ by a microsecond or two
unit: GB/s
tiers:
  - {percent: 50, points: 1}
  - {percent: 80, points: 3}
  - {percent: 95, points: 5}
sweep:
  - {size: 1048576}
  - {size: 4194304}
  - {size: 16777216}
  - {size: 67108864}
recorded:
  - card: h200
    peer_us: 239
    rungs:
      - {name: 1-tree, us: 1903, predicted_us: 1848}
      - {name: 2-many-values-a-thread, us: 420, predicted_us: 419}
      - {name: 3-four-floats-a-load, us: 246, predicted_us: 240}
      - {name: solution, us: 233, predicted_us: 240}
  - card: h100
    peer_us: 350
    rungs:
      - {name: 1-tree, us: 1996, predicted_us: 1848}
      - {name: 2-many-values-a-thread, us: 467, predicted_us: 485}
      - {name: 3-four-floats-a-load, us: 353, predicted_us: 336}
      - {name: solution, us: 341, predicted_us: 335}
