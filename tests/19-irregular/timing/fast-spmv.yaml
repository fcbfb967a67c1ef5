format: 1
peer: cuSPARSE
peer_libraries: [cusparse]
shape: N nonzeros
size: 50000000
awkward: -3
counted: 65536
predicted: 4545454  # an eleventh of the matrix, on an eleventh of the card
slice: {part: 22}
unit: GB/s
tiers:
  - {percent: 10, points: 1}
  - {percent: 65, points: 3}
  - {percent: 90, points: 5}
sweep:
  - {size: 50000000, case: banded}
  - {size: 50000000, case: random}
  - {size: 50000000, case: power-law}
recorded:
  - card: h200
    peer_us: 390
    rungs:
      - {name: 1-thread-per-row, us: 17928, predicted_us: 15109}
      - {name: 2-lanes-per-row, us: 3625, predicted_us: 2866}
      - {name: 3-equal-shares, us: 393, predicted_us: 374}
      - {name: 4-four-per-lane, us: 411, predicted_us: 333}
      - {name: solution, us: 317, predicted_us: 295}
  - card: h100
    peer_us: 447
    rungs:
      - {name: 1-thread-per-row, us: 18043, predicted_us: 15440}
      - {name: 2-lanes-per-row, us: 3674, predicted_us: 2993}
      - {name: 3-equal-shares, us: 446, predicted_us: 433}
      - {name: 4-four-per-lane, us: 461, predicted_us: 390}
      - {name: solution, us: 367, predicted_us: 347}
