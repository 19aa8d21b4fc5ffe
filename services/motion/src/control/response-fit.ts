import { type CommandLog, INERTIAS_S, type Lag } from "./command-log.ts";

/** How this base answers a command. The delay includes that of its odometry. */
export interface Response extends Lag {
  /** The real speed for each unit that was commanded. */
  readonly gain: number;
}

interface Candidate extends Lag {
  lastTravel: number;
  travelSquared: number;
  travelTimesMeasured: number;
}

const DELAYS_S = Array.from({ length: 51 }, (_, step) => step * 0.01);
const TYPICAL: Response = { delayS: 0.1, inertia: 2, gain: 1 };
const [DELAY_SPREAD_S, INERTIA_SPREAD, GAIN_SPREAD] = [0.1, 2.5, 0.06];
const [MIN_GAIN, MAX_GAIN] = [0.3, 3];

/**
 * Learns the base's response during the move itself, so that nothing needs calibrating. For each lag on a grid it
 * fits a gain to odometry's steps by least squares, and keeps the likeliest, with typical values as the prior.
 */
export class ResponseFit {
  best = TYPICAL;
  readonly #candidates: Candidate[];

  /** `noise` is the standard deviation of one step of odometry. */
  constructor(
    private readonly commands: CommandLog,
    private readonly noise: number,
    fromS: number,
  ) {
    this.#candidates = DELAYS_S.flatMap((delayS) =>
      INERTIAS_S.map((_, inertia) => {
        const lastTravel = commands.travelAt(fromS, { delayS, inertia });
        return { delayS, inertia, lastTravel, travelSquared: 0, travelTimesMeasured: 0 };
      }),
    );
  }

  /** Takes the travel that was measured since the last call. */
  add(timeS: number, measured: number): void {
    let lowestCost = Number.POSITIVE_INFINITY;
    for (const candidate of this.#candidates) {
      const { delayS, inertia } = candidate;
      const travel = this.commands.travelAt(timeS, candidate);
      const step = (travel - candidate.lastTravel) / this.noise;
      candidate.lastTravel = travel;
      candidate.travelSquared += step * step;
      candidate.travelTimesMeasured += (step * measured) / this.noise;

      const weight = candidate.travelSquared + GAIN_SPREAD ** -2;
      const evidence = candidate.travelTimesMeasured + GAIN_SPREAD ** -2;
      const gain = Math.min(Math.max(evidence / weight, MIN_GAIN), MAX_GAIN);
      const surprise =
        ((delayS - TYPICAL.delayS) / DELAY_SPREAD_S) ** 2 + ((inertia - TYPICAL.inertia) / INERTIA_SPREAD) ** 2;
      // The sum of squared errors, less the terms that all candidates share.
      const cost = gain * (gain * weight - 2 * evidence) + surprise;
      if (cost >= lowestCost) continue;
      lowestCost = cost;
      this.best = { delayS, inertia, gain };
    }
  }
}
