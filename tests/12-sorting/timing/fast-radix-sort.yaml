format: 1
peer: CUB
shape: N keys
size: 268435456
awkward: -3
counted: 65536
predicted: 524288
runs: 15
unit: Gkeys/s
tiers:
  - {percent: 15, points: 1}
  - {percent: 40, points: 3}
  - {percent: 75, points: 5}
sweep:
  - {size: 1048576}
  - {size: 4194304}
  - {size: 16777216}
  - {size: 67108864}
  - {size: 1048576, case: sorted}
  - {size: 16777216, case: sorted}
  - {size: 268435456, case: sorted}
  - {size: 1048576, case: equal}
  - {size: 16777216, case: equal}
  - {size: 268435456, case: equal}
  - {size: 1048576, case: skewed}
  - {size: 16777216, case: skewed}
  - {size: 268435456, case: skewed}
recorded:
  - card: h200
    peer_us: 6340
    rungs:
      - {name: 1-a-bit-a-pass, us: 77349, predicted_us: 60852}
      - {name: 2-a-byte-a-pass, us: 21381, predicted_us: 15063}
      - {name: 3-sorted-tiles, us: 6344, predicted_us: 7244}
      - {name: 4-one-sweep, us: 5739, predicted_us: 6570}
      - {name: solution, us: 4150, predicted_us: 4928}
  - card: h100
    peer_us: 6366
    rungs:
      - {name: 1-a-bit-a-pass, us: 80025, predicted_us: 68931}
      - {name: 2-a-byte-a-pass, us: 24310, predicted_us: 18306}
      - {name: 3-sorted-tiles, us: 6783, predicted_us: 8136}
      - {name: 4-one-sweep, us: 5757, predicted_us: 6547}
      - {name: solution, us: 4793, predicted_us: 4956}
