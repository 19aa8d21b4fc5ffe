import type { FailureCode } from "@robot-control/contracts/common";

export interface Failure {
  readonly code: FailureCode;
  /** For an agent: the cause, and what to do next. */
  readonly reason: string;
}

export const degrees = (radians: number): number => (radians * 180) / Math.PI;

/** A number as people write it, with at most `decimals` decimals. */
export const rounded = (value: number, decimals: number): number => Number(value.toFixed(decimals)) + 0;
