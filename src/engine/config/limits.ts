export const MOST_CANDIDATES = 16
