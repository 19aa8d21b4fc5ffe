import { status as Status } from "@grpc/grpc-js";

/** A failure to try. Thrown in a handler, its code and message reach the caller, who gets it thrown in turn. */
export class RpcError extends Error {
  override readonly name = "RpcError";

  constructor(
    readonly code: Status,
    message: string,
    /** True if the caller's own signal ended the call. A server that goes away also shows as CANCELLED. */
    readonly isOwnCancel = false,
  ) {
    super(message);
  }
}

/** For logs, traces and metrics, such as `deadline_exceeded`. */
export const outcomeOf = (error: unknown): string =>
  Status[error instanceof RpcError ? error.code : Status.INTERNAL].toLowerCase();
