// Edits an agent's settings as text, so that comments, order and indentation stay as the user had them.
import {isDeepStrictEqual} from 'node:util'
import {applyEdits, type JSONPath, modify} from 'jsonc-parser'
import {WerkError} from '../../engine/errors.ts'
import {lineAt} from '../../engine/typed/file.ts'
import {parseJsonc} from '../../engine/typed/jsonc.ts'
import {isObject, type JsonObject, listOf} from '../../engine/values.ts'
import {type HookGroup, isWerkHandler} from './entries.ts'

export class SettingsText {
  text: string

  constructor(
    private readonly file: string,
    text: string | undefined,
  ) {
    this.text = text?.trim() ? text : '{}\n'
  }

  get value(): JsonObject {
    const parsed = parseJsonc(this.text)
    if ('error' in parsed)
      throw this.unusable(`:${lineAt(this.text, parsed.offset)}: the JSON is broken: ${parsed.error}`)
    if (!isObject(parsed.value)) throw this.unusable(' does not hold a JSON object')
    return parsed.value
  }

  /** The groups of an event that hold one of werk's handlers, by their index. */
  werkGroups(event: string): [number, JsonObject][] {
    return [...this.groups(event).entries()].flatMap(([index, group]) =>
      isObject(group) && listOf(group.hooks).some(isWerkHandler) ? [[index, group] as [number, JsonObject]] : [],
    )
  }

  /** Makes `group` the only one of werk's for this event. */
  put(event: string, group: HookGroup): void {
    const present = this.werkGroups(event).map(([, each]) => each)
    if (isDeepStrictEqual(present, [group])) return
    this.drop(event)
    this.edit(['hooks', event, -1], group)
  }

  /** Removes werk's handlers, and whatever only they had filled. */
  drop(event: string): void {
    const groups = this.werkGroups(event)
    if (groups.length === 0) return
    for (const [index, group] of groups.toReversed()) {
      const others = listOf(group.hooks).filter((handler) => !isWerkHandler(handler))
      if (others.length > 0) this.edit(['hooks', event, index, 'hooks'], others)
      else this.edit(['hooks', event, index], undefined)
    }
    if (this.groups(event).length === 0) this.edit(['hooks', event], undefined)
    if (isDeepStrictEqual(this.value.hooks, {})) this.edit(['hooks'], undefined)
  }

  private groups(event: string): readonly unknown[] {
    const {hooks = {}} = this.value
    if (!isObject(hooks)) throw this.unusable(': "hooks" is not an object')
    const {[event]: groups = []} = hooks
    if (!Array.isArray(groups)) throw this.unusable(`: "hooks.${event}" is not a list`)
    return groups
  }

  private edit(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  '
    const formattingOptions = {insertSpaces: !indent.startsWith('\t'), tabSize: indent.length}
    this.text = applyEdits(this.text, modify(this.text, path, value, {formattingOptions}))
  }

  private unusable(problem: string): WerkError {
    const hint = 'Correct the file, then run the same command again. werk has not changed it.'
    return new WerkError(`${this.file}${problem}`, {code: 'invalid-settings', hint})
  }
}
