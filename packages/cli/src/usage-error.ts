/** The command was typed wrongly. */
export class UsageError extends Error {}

export const EXIT_FAILED = 1;
export const EXIT_WRONG_CALL = 2;
