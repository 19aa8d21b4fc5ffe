import type { Failure, FailureCode } from "@robot-control/contracts/common";
import { failure } from "@robot-control/frames";

/** What keeps a frame, or its geometry, from being made. It ends as a `Failure` in a reply. */
export class CameraFault extends Error {
  readonly failure: Failure;

  /**
   * @param outlook `soon` if the missing part is on its way, `maybe` if a cold driver or slow discovery would
   * explain it, and `never` if waiting cannot help.
   */
  constructor(
    code: FailureCode,
    reason: string,
    readonly outlook: "soon" | "maybe" | "never" = "never",
  ) {
    super(reason);
    this.failure = failure(code, reason);
  }
}

/** For `catch`: passes a fault on as a value, and rethrows anything else. */
export function asFault(error: unknown): CameraFault {
  if (error instanceof CameraFault) return error;
  throw error;
}
