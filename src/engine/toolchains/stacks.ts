import type {Stack} from './stack.ts'
import {cmake} from './stacks/cmake.ts'
import {deno} from './stacks/deno.ts'
import {dotnet} from './stacks/dotnet.ts'
import {elixir} from './stacks/elixir.ts'
import {go} from './stacks/go.ts'
import {gradle, maven} from './stacks/jvm.ts'
import {marketplace} from './stacks/marketplace.ts'
import {node} from './stacks/node.ts'
import {php} from './stacks/php.ts'
import {python} from './stacks/python.ts'
import {ruby} from './stacks/ruby.ts'
import {rust} from './stacks/rust.ts'
import {shell} from './stacks/shell.ts'
import {just, make} from './stacks/task-runners.ts'

/** Every kind of project that werk knows. The gate, `plan compile` and the slots all read this one table. */
export const STACKS: readonly Stack[] = [
  ...[node, deno, python, rust, go, maven, gradle, dotnet, ruby, php, elixir, cmake],
  ...[shell, just, make, marketplace],
]
