format: 1
peer: CUB
shape: N values
size: 268435456
awkward: -3
counted: 262144
predicted: 2097152
unit: GB/s
tiers:
  - {percent: 35, points: 1}
  - {percent: 60, points: 3}
  - {percent: 85, points: 5}
sweep:
  - {size: 1048576}
  - {size: 4194304}
  - {size: 16777216}
  - {size: 67108864}
recorded:
  - card: h200
    peer_us: 693
    rungs:
      - {name: 1-scan-then-add, us: 2203, predicted_us: 1861}
      - {name: 2-registers, us: 1039, predicted_us: 1048}
      - {name: 3-sum-then-scan, us: 772, predicted_us: 773}
      - {name: 4-look-back, us: 715, predicted_us: 718}
      - {name: solution, us: 539, predicted_us: 569}
  - card: h100
    peer_us: 873
    rungs:
      - {name: 1-scan-then-add, us: 2330, predicted_us: 2084}
      - {name: 2-registers, us: 1433, predicted_us: 1421}
      - {name: 3-sum-then-scan, us: 1067, predicted_us: 1066}
      - {name: 4-look-back, us: 892, predicted_us: 916}
      - {name: solution, us: 726, predicted_us: 753}
