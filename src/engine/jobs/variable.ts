/** Tells a werk process that it is the job in this folder. Every command looks for it, so it imports nothing. */
export const JOB_VARIABLE = 'WERK_JOB'
