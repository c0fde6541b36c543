/** The Detection Ladder, from the cheapest rung up. */
export const RUNGS = [
  'type-system',
  'static-structural',
  'rendered-deterministic',
  'headless-dom-aria',
  'visual-and-llm',
] as const
export type Rung = (typeof RUNGS)[number]

const SIGNS: readonly (readonly [Rung, RegExp])[] = [
  ['headless-dom-aria', /\b(?:playwright|cypress|puppeteer|selenium|wdio|axe)\b/],
  ['rendered-deterministic', /\b(?:test|pytest|vitest|jest|mocha|rspec)\b/],
  ['type-system', /\b(?:tsc|typecheck|type-check|mypy|pyright|ajv|cargo check|go build)\b/],
  ['static-structural', /\b(?:lint|eslint|biome|ruff|clippy|go vet|shellcheck|grep|depcruise)\b/],
]

/** Where a command belongs if its contract does not say. A wrong guess changes the order, never the verdict. */
export function rungOf(command: string): Rung {
  return SIGNS.find(([, sign]) => sign.test(command))?.[0] ?? 'rendered-deterministic'
}
