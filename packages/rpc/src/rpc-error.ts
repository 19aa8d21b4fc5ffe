import type { status as Status } from "@grpc/grpc-js";

/** A failure to try. Thrown in a handler, its code and message reach the caller, who gets it thrown in turn. */
export class RpcError extends Error {
  override readonly name = "RpcError";

  constructor(
    readonly code: Status,
    message: string,
  ) {
    super(message);
  }
}
