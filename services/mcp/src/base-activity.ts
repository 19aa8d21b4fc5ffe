import { randomUUID } from "node:crypto";

/** What this facade itself knows of the base's moves and stops. */
export class BaseActivity {
  #stops = new AbortController();
  #stopMark = randomUUID();
  #moveEndedAtMs: number | undefined;

  /** The facade's half of a `STOP_MARK`, for the stops that motion never got. Motion's supervisor gives the other. */
  get stopMark(): string {
    return this.#stopMark;
  }

  /** Aborts if a Stop cannot be delivered, which drops the moves' own streams: a second way to stop the base. */
  get abandoned(): AbortSignal {
    return this.#stops.signal;
  }

  get stillForS(): number | undefined {
    return this.#moveEndedAtMs === undefined ? undefined : (performance.now() - this.#moveEndedAtMs) / 1000;
  }

  noteMoveEnded(): void {
    this.#moveEndedAtMs = performance.now();
  }

  async stop<T>(deliver: () => Promise<T>): Promise<T> {
    this.#stopMark = randomUUID();
    try {
      return await deliver();
    } catch (error) {
      this.#stops.abort();
      this.#stops = new AbortController();
      throw error;
    }
  }
}
