/** How a base follows its commands: after a delay, and then with a time constant. */
export interface Lag {
  readonly delayS: number;
  /** An index into `INERTIAS_S`. */
  readonly inertia: number;
}

export const INERTIAS_S = [0.015, 0.03, 0.05, 0.07, 0.095, 0.125, 0.165, 0.22];

interface Entry {
  readonly timeS: number;
  readonly speed: number;
  /** The integral of all earlier commands. */
  readonly total: number;
  /** For each time constant, the speed that a base with it would have at this time. */
  readonly followed: readonly number[];
}

/** The speeds that were commanded on one axis, each of which holds until the next. */
export class CommandLog {
  readonly #entries: Entry[] = [];

  add(timeS: number, speed: number): void {
    const last = this.#entries.at(-1);
    if (speed === (last?.speed ?? 0)) return;
    const followed = INERTIAS_S.map((_, inertia) => (last ? followedSpeed(last, timeS, inertia) : 0));
    this.#entries.push({ timeS, speed, total: this.totalAt(timeS), followed });
  }

  /** Where an exact base would come to rest, if zero were commanded at this time. */
  totalAt(timeS: number): number {
    const entry = this.#entryAt(timeS);
    return entry ? entry.total + entry.speed * (timeS - entry.timeS) : 0;
  }

  /** Where an exact base with this lag is at this time. */
  travelAt(timeS: number, { delayS, inertia }: Lag): number {
    const heardS = timeS - delayS;
    const entry = this.#entryAt(heardS);
    if (!entry) return 0;
    const total = entry.total + entry.speed * (heardS - entry.timeS);
    return total - INERTIAS_S[inertia]! * followedSpeed(entry, heardS, inertia);
  }

  #entryAt(timeS: number): Entry | undefined {
    return this.#entries.findLast((entry) => entry.timeS <= timeS);
  }
}

function followedSpeed({ timeS, speed, followed }: Entry, atS: number, inertia: number): number {
  return speed + (followed[inertia]! - speed) * Math.exp((timeS - atS) / INERTIAS_S[inertia]!);
}
