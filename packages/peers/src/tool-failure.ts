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

  static from({ code, reason }: Pick<Failure, "code" | "reason">): ToolFailure {
    // A newer service may know a code that this facade does not.
    const known = FAILURE_CODES.find((name) => name === FailureCode[code]?.toLowerCase());
    return new ToolFailure(known ?? "unavailable", reason);
  }

  /** As it goes on the wire. */
  get failure(): { code: FailureCode; reason: string } {
    return { code: FailureCode[this.code.toUpperCase() as keyof typeof FailureCode], reason: this.message };
  }

  get verdict(): Verdict {
    return failed(this.code, this.message);
  }
}

/** A service's response, unless it holds a failure, which is thrown. */
export function answerOf<Response extends { failure?: Failure | undefined }>(response: Response): Response {
  if (response.failure) throw ToolFailure.from(response.failure);
  return response;
}
