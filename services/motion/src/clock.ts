/** Seconds on a clock that never jumps, and that runs on while the process is frozen. */
export const clockS = (): number => performance.now() / 1000;
