/** Where the roadmap is kept, from the root of a checkout. On its own, since the layers below keep agents out of it. */
export const ROADMAP_FOLDER = 'analysis/roadmap'
export const ROADMAP_FILES = `${ROADMAP_FOLDER}/**`
