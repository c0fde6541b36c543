import {closeSync, mkdirSync, openSync, writeFileSync} from 'node:fs'
import {dirname} from 'node:path'
import {maskSecrets} from '../secrets.ts'

const HEAD_BYTES = 4 * 1024 * 1024
const TAIL_BYTES = 256 * 1024
const NEWLINE = 0x0a
const OPEN_KEY = /(-----BEGIN [A-Z ]+-----)\[masked\]$/

/**
 * A log that keeps the start and the end of any amount of output, with secrets masked. The start is written as it
 * comes, so the file can be followed; memory stays the same however much is printed.
 */
export class BoundedLog {
  readonly #file: number
  #written = 0
  #dropped = 0
  #held: Buffer[] = []
  #heldBytes = 0
  #start = ''
  #recent = ''
  #openKey = ''

  constructor(path: string) {
    mkdirSync(dirname(path), {recursive: true})
    this.#file = openSync(path, 'w')
  }

  write(chunk: Buffer): void {
    // Only whole lines are written, so that a secret is never cut in two before it is masked.
    const lineEnd = this.#written < HEAD_BYTES && this.#dropped === 0 ? chunk.lastIndexOf(NEWLINE) + 1 : 0
    if (lineEnd > 0) {
      this.#hold(chunk.subarray(0, lineEnd))
      const text = this.#flush()
      if (this.#start.length < TAIL_BYTES) this.#start += text.slice(0, TAIL_BYTES)
      else this.#recent = (this.#recent + text).slice(-TAIL_BYTES)
    }
    if (lineEnd < chunk.length) this.#hold(chunk.subarray(lineEnd))
  }

  /** Finishes the file. Returns the start and the end of the output. */
  close(): string {
    try {
      return this.#start + this.#recent + this.#flush()
    } finally {
      closeSync(this.#file)
    }
  }

  #hold(chunk: Buffer): void {
    this.#held.push(chunk)
    this.#heldBytes += chunk.length
    while (this.#heldBytes - (this.#held[0]?.length ?? 0) >= TAIL_BYTES) {
      const oldest = this.#held.shift()?.length ?? 0
      this.#heldBytes -= oldest
      this.#dropped += oldest
    }
  }

  #flush(): string {
    const gap = this.#dropped > 0 ? `\n[werk left out ${this.#dropped} bytes here]\n` : ''
    // A private key is known only by its first line, which an earlier write may have had.
    const masked = maskSecrets(this.#openKey + Buffer.concat(this.#held).toString())
    const text = gap + masked.slice(this.#openKey.length)
    this.#openKey = OPEN_KEY.exec(masked.slice(-100))?.[1] ?? ''
    writeFileSync(this.#file, text)
    this.#written += this.#heldBytes
    this.#held = []
    this.#heldBytes = 0
    this.#dropped = 0
    return text
  }
}
