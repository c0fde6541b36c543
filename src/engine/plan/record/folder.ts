/** Where runs are kept, from the root of a checkout. On its own, since the hook needs it and nothing else of `plan`. */
export const RUNS_FOLDER = 'analysis/arbeitsplan'
