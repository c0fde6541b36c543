import {expect, test} from 'vitest'
import {stringsSoughtIn} from '../../../src/engine/contest/borrowed-strings.ts'

test.each([
  ...['if text == "a b": return "out"', "if ('a b' === text) return 'out'", 'case "a b":', '"a b" => "out",'],
  ...['known = {"a b": "out"}', 'if (text.includes("a b"))', 'if "a b" in text:', 'if (!strcmp(text, "a b"))'],
])('%s looks out for a string', (line) => expect(stringsSoughtIn([line])).toEqual(['a b']))

test.each([
  ...['throw new Error("no name")', 'print("no name")', 'return "no name"', "const EMPTY = 'no name'", '  "no name",'],
  ...['return name === "" ? "no name" : name', 'return {error: "no name"}', 'None => "no name",'],
])('%s only says it', (line) => expect(stringsSoughtIn([line])).toEqual([]))
