import {stripVTControlCharacters} from 'node:util'

/** How pnpm, Turborepo and Yarn announce a package's script, each of whose lines then starts with that label. */
const ANNOUNCEMENT = /^(?:(\S+ \S+)\$ |(\S+:\S+): cache (?:miss|hit|bypass)|(\[\S+\]): Process started)/gm

/** Output as each runner wrote it: without colours or a workspace's labels, and one package after another. */
export function plainOutput(output: string): string {
  const text = stripVTControlCharacters(output).replaceAll('\r\n', '\n')
  const labels = new Set([...text.matchAll(ANNOUNCEMENT)].map(([, pnpm, turbo, yarn]) => pnpm ?? turbo ?? yarn))
  if (labels.size === 0) return text
  const labelOf = (line: string): string =>
    [line.split(': ', 1)[0], line.slice(0, -1)].find((start) => labels.has(start) && line.startsWith(`${start}:`)) ?? ''
  return [...Map.groupBy(text.split('\n'), labelOf)]
    .flatMap(([label, lines]) => (label === '' ? lines : lines.map((line) => line.slice(label.length + 2))))
    .join('\n')
}
