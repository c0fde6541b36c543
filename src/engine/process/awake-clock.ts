const TICK_MS = 250
// A longer gap between two ticks means that the machine slept, or that the process was stopped.
const LONGEST_AWAKE_GAP_MS = 2000

/** Counts the time for which this process is awake. A closed laptop spends no budget and times nothing out. */
export class AwakeClock implements Disposable {
  #counted = 0
  #lastTick = performance.now()
  readonly #timer: NodeJS.Timeout

  constructor(onTick?: (elapsedMs: number) => void) {
    this.#timer = setInterval(() => {
      const elapsedMs = this.elapsedMs
      onTick?.(elapsedMs)
    }, TICK_MS).unref()
  }

  get elapsedMs(): number {
    const now = performance.now()
    const gap = now - this.#lastTick
    this.#counted += gap > LONGEST_AWAKE_GAP_MS ? TICK_MS : gap
    this.#lastTick = now
    return Math.round(this.#counted)
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer)
  }
}

/** `signal`, which also aborts once the process has been awake for some minutes. */
export function deadline(minutes: number, signal: AbortSignal): {readonly signal: AbortSignal} & Disposable {
  const passed = new AbortController()
  const clock = new AwakeClock((ms) => ms > minutes * 60_000 && passed.abort())
  return {signal: AbortSignal.any([signal, passed.signal]), [Symbol.dispose]: () => clock[Symbol.dispose]()}
}
