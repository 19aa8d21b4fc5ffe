export { isLoopback } from "./http/access.ts";
export { HOW_TO_MAKE_A_TOKEN } from "./http/listen.ts";
export { type RunningMcp, startMcp } from "./main.ts";
export type { CallRecord } from "./tool-runner.ts";
