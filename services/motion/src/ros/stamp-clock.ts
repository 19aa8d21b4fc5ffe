/** How much slower than ours a sensor's clock may run before its messages count as falling behind. */
const MAX_DRIFT = 0.05;
/** A stamp that goes back by more than this comes from a clock that was reset. */
const RESET_S = 1;

/**
 * Says when a message was measured, on our clock, although its stamp may be on another. The quickest delivery so far
 * counts as instant. So jitter is taken out, and a message that sat in a queue does not look fresh.
 */
export class StampClock {
  #last: { readonly stampS: number; readonly offsetS: number } | undefined;

  /** Simulated time runs at any rate, so its stamps only tell a new message from a repeated one. */
  constructor(private readonly isSimTime: boolean) {}

  /** Undefined for a message that is no newer than the last. A stamp of zero is a driver that sets none. */
  measuredAtS(stampS: number, arrivalS: number): number | undefined {
    if (stampS === 0) return arrivalS;
    const last = this.#last && stampS > this.#last.stampS - RESET_S ? this.#last : undefined;
    if (last && stampS <= last.stampS) return undefined;
    const drifted = last && !this.isSimTime ? last.offsetS + MAX_DRIFT * (stampS - last.stampS) : Infinity;
    const offsetS = Math.min(arrivalS - stampS, drifted);
    this.#last = { stampS, offsetS };
    return stampS + offsetS;
  }

  /** Our time for another sensor's stamp, if that is on the same clock. */
  ourTimeS(stampS: number): number | undefined {
    return this.#last && stampS + this.#last.offsetS;
  }
}
