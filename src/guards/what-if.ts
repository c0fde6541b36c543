import {resolve} from 'node:path'
import {isFolder} from '../engine/store/links.ts'
import type {Tool} from '../engine/takt/beat.ts'
import {shellQuote} from '../engine/words.ts'
import type {Objection} from './case.ts'
import {judgeToolCall} from './pretooluse.ts'

export interface Questions {
  readonly paths: readonly string[]
  readonly skills: readonly string[]
  readonly commands: readonly string[]
}

export interface Answer {
  readonly kind: 'path' | 'skill' | 'command'
  readonly target: string
  readonly decision: 'allow' | Objection['kind']
  readonly reason?: string | undefined
}

/** Puts made-up calls to the hook itself, so that these answers cannot drift from its own. Nothing is written. */
export async function whatIf(
  {paths, skills, commands}: Questions,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Answer[]> {
  const ask = async (kind: Answer['kind'], target: string, calls: readonly [Tool, object][]): Promise<Answer> => {
    for (const [tool_name, tool_input] of calls) {
      const readInput = (): string => JSON.stringify({cwd, tool_name, tool_input})
      const objection = await judgeToolCall({readInput, cwd, env, isDryRun: true})
      if (objection !== undefined) return {kind, target, decision: objection.kind, reason: objection.reason}
    }
    return {kind, target, decision: 'allow'}
  }
  return Promise.all([
    ...paths.map((path) => ask('path', path, callsOn(resolve(cwd, path)))),
    ...skills.map((name) =>
      ask('skill', name, [
        ['Skill', {skill: name}],
        ['Agent', {subagent_type: name}],
      ]),
    ),
    ...commands.map((command) => ask('command', command, [['Bash', {command}]])),
  ])
}

/** The calls by which an agent would change what is at `path`. For a folder, that is any file in it. */
function callsOn(path: string): [Tool, object][] {
  if (isFolder(path)) return [['Bash', {command: `find ${shellQuote(path)} -exec touch {} +`}]]
  return [
    ['Write', {file_path: path}],
    ['Edit', {file_path: path}],
  ]
}
