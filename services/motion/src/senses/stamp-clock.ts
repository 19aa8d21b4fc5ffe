/** How much slower than ours a sensor's clock may run before its messages count as falling behind. */
const MAX_DRIFT = 0.05;
/** A stamp that is this far off the last one's pace comes from a clock that was set, as no link holds a message so long. */
const RESET_S = 3;
/** A smaller step forward is a quick delivery. */
const STEP_S = 0.5;
const KEPT_STAMPS = 40;

export interface Timed {
  /** On our clock. */
  readonly timeS: number;
  /** `older` came after a newer one, and `repeated` came before. `stepped` is the first on a clock that was set. */
  readonly order: "newest" | "stepped" | "older" | "repeated";
}

/**
 * Says when a message was measured, on our clock, although its stamp may be on another. The quickest delivery so far
 * counts as instant. So jitter is taken out, and a message that sat in a queue does not look fresh.
 */
export class StampClock {
  #last: { readonly stampS: number; readonly offsetS: number } | undefined;
  /** The last message, if it was older than the newest. The next one tells whether it was late, or the clock was set back. */
  #suspectOffsetS: number | undefined;
  #stamps: number[] = [];

  /** Simulated time runs at any rate, so its stamps only tell a new message from a repeated one. */
  constructor(private readonly isSimTime: boolean) {}

  /** A stamp of zero is a driver that sets none. */
  read(stampS: number, arrivalS: number): Timed {
    if (stampS === 0) return { timeS: arrivalS, order: "newest" };
    const [last, suspectS, offsetS] = [this.#last, this.#suspectOffsetS, arrivalS - stampS];
    if (last && stampS === this.#stamps.at(-1)) return { timeS: stampS + last.offsetS, order: "repeated" };
    const wasSeen = this.#stamps.includes(stampS);
    this.#stamps = [...this.#stamps.slice(-KEPT_STAMPS), stampS];
    this.#suspectOffsetS = undefined;
    if (!last) return this.#take(stampS, offsetS, "newest");

    const isSetBack = suspectS !== undefined && Math.abs(offsetS - suspectS) < (suspectS - last.offsetS) / 4;
    if (isSetBack || stampS < last.stampS - RESET_S) {
      this.#stamps = [stampS];
      return this.#take(stampS, Math.min(offsetS, suspectS ?? Infinity), "stepped");
    }
    if (stampS <= last.stampS) {
      this.#suspectOffsetS = offsetS;
      return { timeS: stampS + last.offsetS, order: wasSeen ? "repeated" : "older" };
    }
    if (this.isSimTime) return this.#take(stampS, offsetS, "newest");
    const driftedS = last.offsetS + MAX_DRIFT * (stampS - last.stampS);
    return this.#take(stampS, Math.min(offsetS, driftedS), offsetS < last.offsetS - STEP_S ? "stepped" : "newest");
  }

  /** Our time for another sensor's stamp, if that is on the same clock. */
  ourTimeS(stampS: number): number | undefined {
    return this.#last && stampS + this.#last.offsetS;
  }

  #take(stampS: number, offsetS: number, order: Timed["order"]): Timed {
    this.#last = { stampS, offsetS };
    return { timeS: stampS + offsetS, order };
  }
}
