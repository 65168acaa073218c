# How each layer's pass rate counts. In an industry's score, L3 is that industry's tasks alone.
format_version: 1
name: weighting-v1
overall: {L1: "0.2", L2: "0.6", L3: "0.2"}
industry: {L1: "0.1", L2: "0.3", L3: "0.6"}
