import * as z from 'zod'
import {count, someOf} from '../words.ts'

export const WIDTHS = [390, 1280] as const
export const SCHEMES = ['light', 'dark'] as const

const elementSchema = z.object({
  selector: z.string(),
  /** Of the first match; null if nothing matches. */
  box: z.object({x: z.number(), y: z.number(), width: z.number(), height: z.number()}).nullable(),
  styles: z.record(z.string(), z.string()),
})

const violationSchema = z.object({rule: z.string(), impact: z.string(), help: z.string(), targets: z.array(z.string())})

export const readingsSchema = z.object({
  elements: z.array(elementSchema),
  violations: z.array(violationSchema),
  /** How far the page scrolls sideways. */
  overflowPx: z.number(),
})
export type Readings = z.infer<typeof readingsSchema>

const viewSchema = z.object({
  width: z.number(),
  scheme: z.enum(SCHEMES),
  screenshot: z.string(),
  ...readingsSchema.shape,
})
export type View = z.infer<typeof viewSchema>

/** One page, measured at each width and in each colour scheme. */
export const inspectionSchema = z.object({
  verdict: z.enum(['pass', 'fail', 'unmeasured']),
  /** As it was asked for: a URL, or a path on the server that werk started. */
  page: z.string(),
  /** Without one, werk cannot know that the server had this tree. */
  start: z.string().optional(),
  /** Why it is unmeasured. */
  reason: z.string().optional(),
  views: z.array(viewSchema),
})
export type Inspection = z.infer<typeof inspectionSchema>

/** A violation fails a page, and so does an element that was asked for and is not on it. */
export function verdictOf(views: readonly Readings[]): 'pass' | 'fail' {
  const isSound = ({violations, elements}: Readings): boolean =>
    violations.length === 0 && elements.every(({box}) => box !== null)
  return views.every(isSound) ? 'pass' : 'fail'
}

/** The measurements of each view, as lines. */
export function describeInspection({views}: Inspection): string[] {
  return views.flatMap(({width, scheme, violations, elements, overflowPx, screenshot}) => [
    `${width} px ${scheme}: ${count(violations.length, 'axe violation')}${overflowPx > 0 ? `, scrolls ${overflowPx} px sideways` : ''}`,
    ...violations.map(({rule, impact, help, targets}) => `  ${rule} (${impact}) at ${someOf(targets, 3)}: ${help}`),
    ...elements.map((element) => `  ${describeElement(element)}`),
    `  screenshot: ${screenshot}`,
  ])
}

function describeElement({selector, box, styles}: Readings['elements'][number]): string {
  if (box === null) return `${selector}: not on the page`
  const look = Object.entries(styles).map(([property, value]) => `${property} ${value}`)
  return `${selector}: ${box.width}×${box.height} at ${box.x},${box.y}; ${look.join('; ')}`
}
