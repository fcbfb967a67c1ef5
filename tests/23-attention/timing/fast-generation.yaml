format: 1
peer: cuBLAS
peer_libraries: [cublas]
shape: GPT-2, vocab N
size: 50257
awkward: -30
counted: 4188    # a twelfth of the vocabulary and of the layers
slice: {part: 1, rounds: 32}
runs: 11
unit: tokens/s
per: 1
tiers:
  - {percent: 100, points: 1}
  - {percent: 115, points: 3}
  - {percent: 130, points: 5}
sweep:
  - {size: 50257, case: "256", shape: "256 tokens, vocab N"}
  - {size: 50257, case: "1023", shape: "1023 tokens, vocab N"}
recorded:
  - card: h200
    peer_us: 15689
    rungs:
      - {name: 1-launch-per-step, us: 31423, predicted_us: 22640}
      - {name: 2-fused-kernels, us: 11038, predicted_us: 9158}
      - {name: 3-graph, us: 7442, predicted_us: 5671}
      - {name: 4-dependent-launch, us: 5262, predicted_us: 5206}
      - {name: solution, us: 4580, predicted_us: 4775}
  - card: h100
    peer_us: 15824
    rungs:
      - {name: 1-launch-per-step, us: 30094, predicted_us: 24515}
      - {name: 2-fused-kernels, us: 9688, predicted_us: 8376}
      - {name: 3-graph, us: 7637, predicted_us: 5921}
      - {name: 4-dependent-launch, us: 5379, predicted_us: 5626}
      - {name: solution, us: 5173, predicted_us: 4966}
