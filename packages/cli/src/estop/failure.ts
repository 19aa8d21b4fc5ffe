/** Why an order to the e-stop did not succeed, and so whether it may have taken effect. */
export class EstopFailure extends Error {
  constructor(
    readonly fate: "unsent" | "refused" | "unknown",
    message: string,
  ) {
    super(message);
  }
}
