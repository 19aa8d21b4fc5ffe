import type { Failure, FailureCode } from "@robot-control/contracts/common";

/** A fact about the world that prevents an answer. It ends as a `Failure` in the reply. */
export class Unanswerable extends Error {
  constructor(
    readonly code: FailureCode,
    reason: string,
  ) {
    super(reason);
  }
}

/** For `catch`: the failure that an `Unanswerable` stands for. Anything else is thrown again. */
export function toFailure(error: unknown): Pick<Failure, "code" | "reason"> {
  if (error instanceof Unanswerable) return { code: error.code, reason: error.message };
  throw error;
}
