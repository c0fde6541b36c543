import {defineConfig} from 'vitest/config'

export default defineConfig({
  // Bun embeds `import text from './brief.md' with {type: 'text'}`; Vite has to be told how.
  plugins: [
    {
      name: 'markdown-as-text',
      transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000, maxWorkers: '100%'},
})
