import { type Failure, FailureCode } from "@robot-control/contracts/common";
import { failure } from "@robot-control/frames";

/** The hosted model gave no usable answer. The message names the cause and the cure. */
export class ModelError extends Error {
  constructor(
    message: string,
    readonly code: FailureCode = FailureCode.MODEL_ERROR,
  ) {
    super(message);
  }
}

/** For `catch`: turns a fault of the model into a result, and lets a cancel or a bug pass. */
export function asFailure(error: unknown): { failure: Failure } {
  if (error instanceof ModelError) return { failure: failure(error.code, error.message) };
  throw error;
}

/** Somebody else's text, on one short line. */
export function excerpt(text: string, limit = 160): string {
  const line = text.replaceAll(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > limit ? `${line.slice(0, limit)}…` : line;
}
