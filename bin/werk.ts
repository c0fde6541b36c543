const argv = process.argv.slice(2)
const [topic, event] = argv

// An agent waits for these two before every tool call, so they do not wait for oclif.
if (topic === 'hook' && (event === 'pretooluse' || event === 'stop') && argv.length === 2) {
  const {answerHook} = await import('../src/commands/hook/answer.ts')
  await answerHook(event)
} else if (topic === 'hook' && event === 'prepush' && !argv.some((arg) => arg.startsWith('-'))) {
  const {answerPrePush} = await import('../src/commands/hook/answer-push.ts')
  await answerPrePush(argv[2])
} else if (topic === '__complete') {
  const {answerCompletion} = await import('../src/cli/completion/complete.ts')
  await answerCompletion(argv.slice(1))
} else {
  const {main} = await import('../src/cli/main.ts')
  await main(argv)
}
