import { type Failure, FailureCode } from "@robot-control/contracts/common";
import { type Code, FAILURE_CODES, failed, type Verdict } from "@robot-control/tools";

/** Ends a call with a failed result. */
export class ToolFailure extends Error {
  constructor(
    readonly code: Code,
    reason: string,
  ) {
    super(reason);
  }

  static from({ code, reason }: Failure): ToolFailure {
    // A newer service may know a code that this facade does not.
    const known = FAILURE_CODES.find((name) => name === FailureCode[code]?.toLowerCase());
    return new ToolFailure(known ?? "unavailable", reason);
  }

  get verdict(): Verdict {
    return failed(this.code, this.message);
  }
}
