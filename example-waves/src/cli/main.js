const args = process.argv.slice(2)
const counts = {}
for (const word of args.filter((arg) => arg !== '--json')) counts[word] = (counts[word] ?? 0) + 1

if (args.includes('--json')) console.log(JSON.stringify(counts))
else for (const [word, count] of Object.entries(counts)) console.log(`${word} ${count}`)
