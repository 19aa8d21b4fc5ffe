import type { Logger } from "@robot-control/config";
import type { CallRecord } from "./tool-runner.ts";
import { rounded } from "./tools/units.ts";

export function logCall(log: Logger, { tool, args, caller, result, durationMs, steps }: CallRecord): void {
  const stepsMs: Record<string, number> = {};
  for (const step of steps) stepsMs[step.name] = rounded((stepsMs[step.name] ?? 0) + step.durationMs, 1);
  const details = { tool, args, caller, code: result.code, ms: rounded(durationMs, 1), steps_ms: stepsMs };
  log.info(details, result.reason);
}
