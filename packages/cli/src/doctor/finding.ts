import type { PartialSettings } from "@robot-control/config";

export interface Finding {
  /** `warn` is something that the robot works without. */
  readonly level: "ok" | "warn" | "fail";
  /** What was checked, such as "color" or "clock". */
  readonly check: string;
  readonly message: string;
  readonly cure?: string;
  /** Settings that would cure it. */
  readonly settings?: PartialSettings;
}

export const ok = (check: string, message: string): Finding => ({ level: "ok", check, message });
export const warn = (check: string, message: string, cure: string): Finding => ({
  level: "warn",
  check,
  message,
  cure,
});
export const fail = (check: string, message: string, cure: string): Finding => ({
  level: "fail",
  check,
  message,
  cure,
});

const MARKS = { ok: "ok  ", warn: "warn", fail: "FAIL" };

export function formatFinding({ level, check, message, cure }: Finding): string {
  const head = `${MARKS[level]}  ${check.padEnd(12)}`;
  return `${head}${message}${cure ? `\n${" ".repeat(head.length)}Cure: ${cure}` : ""}`;
}
