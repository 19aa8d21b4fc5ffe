import type { FailureCode } from "@robot-control/contracts/common";
import { ToolFailure } from "@robot-control/peers";

/** A fact that prevents an answer. It reaches the caller as the response's `failure`. */
export class Refusal extends Error {
  constructor(
    readonly code: FailureCode,
    reason: string,
  ) {
    super(reason);
  }
}

export async function orFailure<Response>(
  work: () => Response | Promise<Response>,
): Promise<Response | { failure: { code: FailureCode; reason: string } }> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return { failure: { code: error.code, reason: error.message } };
    if (error instanceof ToolFailure) return { failure: error.failure };
    throw error;
  }
}
