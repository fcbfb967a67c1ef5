format: 1
peer: curand_normal
shape: N paths x 365
size: 1048576
awkward: -3
counted: 4096
predicted: 16384
runs: 201  # enough to tell from the prices' spread how many paths were drawn
unit: Gsteps/s
tiers:
  - {percent: 120, points: 1}
  - {percent: 160, points: 3}
  - {percent: 200, points: 5}
sweep:
  - {size: 16384}
  - {size: 65536}
  - {size: 262144}
  - {size: 4194304}
recorded:
  - card: h200
    peer_us: 956
    rungs:
      - {name: 1-textbook, us: 1099, predicted_us: 1059}
      - {name: 2-logarithms, us: 835, predicted_us: 768}
      - {name: 3-four-at-a-time, us: 618, predicted_us: 587}
      - {name: 4-quick-normals, us: 359, predicted_us: 420}
      - {name: solution, us: 312, predicted_us: 275}
  - card: h100
    peer_us: 956
    rungs:
      - {name: 1-textbook, us: 1099, predicted_us: 1058}
      - {name: 2-logarithms, us: 835, predicted_us: 769}
      - {name: 3-four-at-a-time, us: 617, predicted_us: 587}
      - {name: 4-quick-normals, us: 359, predicted_us: 421}
      - {name: solution, us: 313, predicted_us: 276}
