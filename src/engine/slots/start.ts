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
