import {defineConfig} from 'vitest/config'

export default defineConfig({
  // Bun embeds `import text from './brief.md' with {type: 'text'}`; Vite has to be told how.
  plugins: [
    {
      name: 'embedded-text',
      transform: (text, id) =>
        /\.md$|\/src\/engine\/.+\.mjs$/.test(id) ? `export default ${JSON.stringify(text)}` : undefined,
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
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: '100%',
  },
})
