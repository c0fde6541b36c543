import {readFileSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {dirname, resolve} from 'node:path'
import {defineConfig} from 'vitest/config'

export default defineConfig({
  // Bun embeds `import text from './brief.md' with {type: 'text'}`; Vite has to be told how.
  plugins: [
    {
      name: 'embedded-text',
      transform: (text, id) =>
        /\.(?:md|client\.js)$|\/src\/engine\/.+\.(?:mjs|py)$/.test(id)
          ? `export default ${JSON.stringify(text)}`
          : undefined,
    },
    {
      // Under its own name, Vite would take it for styles to apply.
      name: 'embedded-styles',
      enforce: 'pre',
      resolveId: (id, importer = '') => (id.endsWith('.css') ? `${resolve(dirname(importer), id)}.text` : undefined),
      load: (id) =>
        id.endsWith('.css.text')
          ? `export default ${JSON.stringify(readFileSync(id.slice(0, -5), 'utf8'))}`
          : undefined,
    },
    {
      name: 'embedded-files',
      enforce: 'pre',
      load: (id) => (id.endsWith('.wasm') ? `export default ${JSON.stringify(id)}` : undefined),
    },
  ],
  test: {
    server: {deps: {inline: [/\.wasm$/]}},
    include: ['test/**/*.test.ts'],
    tags: [
      {name: 'codex', description: 'Its sandbox has been seen to fail to start on a very busy machine', retry: 1},
      {
        name: 'slow',
        description: 'Spends its time in an installer, a compiler, a browser, Codex or Gemini CLI',
        timeout: 600_000,
      },
    ],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most tests wait for processes, and loading the engine anew for each file would take a tenth of the time.
    maxWorkers: 2 * availableParallelism(),
    isolate: false,
    unstubEnvs: true,
  },
})
