export { type RunningMcp, startMcp } from "./main.ts";
export type { CallRecord } from "./tool-runner.ts";
