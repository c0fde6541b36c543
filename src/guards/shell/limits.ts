/** More files in a folder, words in braces or rounds of a loop than this are taken as one that is unknown. */
export const MOST_SPELLED_OUT = 5000

/** The same for the files that `find` or `grep` looks through, of which it mostly picks few. */
export const MOST_SEARCHED = 100_000

/** The same for the paths that one of them hands to a loop or a pipe, where each may cost many commands. */
export const MOST_PASSED_ON = 200

/** The same for the folders that a shell may stand in. */
export const MOST_FOLDERS = 8
