// The Gemini API, which Gemini CLI calls.
export const path = /^\/v1beta\/models\/(.+):streamGenerateContent$/

export function describe({contents, systemInstruction, tools = []}, url) {
  const parts = [systemInstruction, ...contents].flatMap((content) => content?.parts ?? [])
  const everything = parts.flatMap(({text}) => text ?? []).join('\n')
  const results = parts.flatMap(({functionResponse}) => functionResponse?.response ?? [])
  return {
    agent: 'gemini',
    model: path.exec(url)[1],
    everything,
    prompt: contents
      .flatMap(({role, parts}) => (role === 'user' ? parts : []))
      .flatMap(({text}) => text ?? [])
      .join('\n'),
    tools: tools.flatMap(({functionDeclarations}) => functionDeclarations).map(({name}) => name),
    turn: results.length,
    cwd: /Workspace Directories:\*\*\n {2}- (.+)/.exec(everything)?.[1],
    results: results.map(({output, error}) => ({text: output ?? error})),
  }
}

export function stream(emit, {reply}) {
  const part = typeof reply === 'string' ? {text: reply} : {functionCall: {name: reply.name, args: reply.input}}
  const usageMetadata = {promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120}
  emit(undefined, {candidates: [{content: {role: 'model', parts: [part]}, finishReason: 'STOP'}], usageMetadata})
}

export const errorBody = (code) => ({error: {code, message: 'scripted error'}})
