import type { Timed } from "./stamp-clock.ts";

/** Longer than anybody takes to ask why a move failed. */
const KEPT_S = 60;
/** One message in a hundred out of turn is any network's. */
const TOLERATED = 3;

const DISORDERS: Partial<Record<Timed["order"], string>> = {
  repeated: "repeats its stamps. Restart its driver, and check that only one node relays it.",
  older: "arrives out of order. Check the link, and that two sensors do not share one frame_id.",
  stepped: "has stamps from a clock that was set while it ran. Let the clock be slewed, as chrony does.",
};

/** What has lately been wrong with one sensor, in words that follow its topic's name. */
export class FaultLog {
  readonly #faults = new Map<string, { atS: number; count: number }>();

  note(fault: string, atS: number, weight = TOLERATED): void {
    const last = this.#faults.get(fault);
    this.#faults.set(fault, { atS, count: weight + (last && atS - last.atS < 1 ? last.count : 0) });
  }

  noteOrder({ order }: Timed, atS: number): void {
    const fault = DISORDERS[order];
    if (fault) this.note(fault, atS, order === "stepped" ? TOLERATED : 1);
  }

  recent(nowS: number): string[] {
    return [...this.#faults].flatMap(([fault, { atS, count }]) =>
      nowS - atS < KEPT_S && count >= TOLERATED ? fault : [],
    );
  }
}
