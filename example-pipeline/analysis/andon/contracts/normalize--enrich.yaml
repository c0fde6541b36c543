description: Every weight that reaches enrich is in kilograms.
numeric:
  quantity: the weight in kilograms
  technique: cross-implementation
  run: node test/weights.js
  digits: 6
