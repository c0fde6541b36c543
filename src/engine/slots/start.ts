import * as z from 'zod'

/** What a slot held when it was handed over. */
export const startSchema = z.object({
  tree: z.string(),
  /** That tree and whatever setup wrote that git would see. */
  afterSetup: z.string(),
  /** Paths that werk put there, which stay out of a capture even if .gitignore stops naming them. */
  provided: z.array(z.string()),
})
export type Start = z.infer<typeof startSchema>

/** What was written in a slot and is no part of the tree that was captured from it. */
export const leftOutSchema = z.object({
  /** New files that git ignores or a build made, and nested repositories. */
  ignored: z.array(z.string()),
  inSubmodules: z.array(z.string()),
})
export type LeftOut = z.infer<typeof leftOutSchema>
