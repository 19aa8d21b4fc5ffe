/** When a message was stamped, and when it reached us. */
export interface Timing {
  /** On its publisher's clock. */
  readonly stampS: number;
  /** On `performance.now()`'s scale. */
  readonly arrivedAtMs: number;
  /** The robot's clock at arrival, less the stamp: the delay, plus any offset between the clocks. */
  readonly lagS: number;
}

export const MAX_AGE_MS = 500;
const [MIN_AGREEING_LAG_S, MAX_AGREEING_LAG_S] = [-0.05, 0.25];
/** A lag up to this could be a real delay, whatever the setting says. Beyond it, the clock is taken to be off. */
const MAX_BELIEVED_DELAY_S = 3;

export const agreesWithOurClock = ({ lagS }: Timing): boolean =>
  lagS >= MIN_AGREEING_LAG_S && lagS <= MAX_AGREEING_LAG_S;

/** A time that the capture cannot be before. Stamps alone cannot tell a late frame from an offset clock. */
export function earliestCaptureMs(timing: Timing, maxDelayS: number): number {
  const { arrivedAtMs, lagS } = timing;
  if (agreesWithOurClock(timing)) return arrivedAtMs - 1000 * Math.max(lagS, 0);
  return arrivedAtMs - 1000 * Math.max(maxDelayS, lagS <= MAX_BELIEVED_DELAY_S ? lagS : 0);
}

/** On the robot's clock. Where the camera has another, the arrival is the nearest time that is known. */
export const captureTimeMs = (timing: Timing): number =>
  Math.round(1000 * (timing.stampS + (agreesWithOurClock(timing) ? 0 : timing.lagS)));
