import {accessSync, constants, statSync} from 'node:fs'
import {delimiter, resolve} from 'node:path'

export type Env = Readonly<Record<string, string>>

// What `git rev-parse --local-env-vars` lists, less the config that a user passes on purpose. Git sets these for
// its hooks, and a child that inherits one works on the user's repository wherever it runs.
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|NAMESPACE|QUARANTINE_PATH)$/

const MODEL_CREDENTIAL =
  /^(?:ANTHROPIC_|CLAUDE_CODE_.*(?:TOKEN|KEY)|AWS_BEARER_TOKEN_BEDROCK$|(?:AZURE_OPENAI|OPENAI|CODEX|GEMINI|GOOGLE|OPENROUTER|MISTRAL|GROQ|XAI|DEEPSEEK|CURSOR)_API_KEY$)/

/** werk's own environment, as any child may have it. */
export function childEnv(): Env {
  const entries = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))
  return Object.fromEntries(entries) as Env
}

/** For commands that run a model's code. `passed` names the credentials that the user lets through. */
export function withoutModelCredentials(env: Env, passed: readonly string[]): Env {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !MODEL_CREDENTIAL.test(name) || passed.includes(name)),
  )
}

/** The absolute path of a program on PATH. */
export function findProgram(name: string, searchPath = process.env.PATH ?? ''): string | undefined {
  return searchPath
    .split(delimiter)
    .filter((folder) => folder !== '')
    .map((folder) => resolve(folder, name))
    .find(isProgram)
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}
