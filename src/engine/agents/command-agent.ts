import {join} from 'node:path'
import {StringDecoder} from 'node:string_decoder'
import {stripVTControlCharacters} from 'node:util'
import {runProcess} from '../process/run-process.ts'
import {slotEnv} from '../slots/shell.ts'
import {writeAtomically} from '../store/files.ts'
import {lastLines} from '../words.ts'
import type {CommandAgent} from './agent.ts'
import {type Assignment, type Ending, jsonSchemaOf, type Role} from './role.ts'

const LONGEST_ANSWER = 1024 * 1024

/** Runs a command agent under `sh -c` in its slot, with the brief on stdin and the user's own rights. */
export async function runCommandAgent(
  agent: CommandAgent,
  role: Role<unknown>,
  assignment: Assignment,
): Promise<Ending> {
  const {slot, brief, log, signal, onAction} = assignment
  const schemaFile = join(slot.control, `${role.name}.schema.json`)
  writeAtomically(schemaFile, jsonSchemaOf(role))

  const decoder = new StringDecoder()
  let stdout = ''
  const {exit, ending, output} = await runProcess({
    argv: ['/bin/sh', '-c', agent.command],
    cwd: slot.root,
    env: slotEnv(slot, {...agent.env, ...assignment.env, WERK_SCHEMA: schemaFile}),
    input: brief,
    log,
    signal,
    onOutput: (chunk, stream) => {
      if (stream === 'stdout') stdout += decoder.write(chunk)
      if (stdout.length > 2 * LONGEST_ANSWER) stdout = stdout.slice(-LONGEST_ANSWER)
      const line = lastLine(chunk.subarray(-1000).toString())
      if (line !== '' && role.access === 'write') onAction?.(line)
    },
  })
  if (ending === 'aborted') return {setback: {kind: 'stopped', reason: `${agent.name} was stopped`}}
  if (exit === 0) return {text: stdout}
  const said = lastLine(output)
  return {setback: {kind: 'crash', reason: `${agent.name} exited with ${exit}${said && `: ${said}`}`}}
}

function lastLine(text: string): string {
  return lastLines(stripVTControlCharacters(text.slice(-2000)), 1)
}
