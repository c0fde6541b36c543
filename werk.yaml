gate:
  lint: [npm run lint, npm run manifest -- --check]
  unit: {timeout: 20m}
  require: [typecheck, lint, unit]
