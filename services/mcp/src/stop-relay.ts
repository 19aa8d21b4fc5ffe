import { randomUUID } from "node:crypto";

/** Makes a stop count for this facade's own calls, whether or not motion gets it. */
export class StopRelay {
  #stops = new AbortController();
  #stopMark = randomUUID();

  /** The facade's half of a `STOP_MARK`, for the stops that motion never got. Motion's supervisor gives the other. */
  get stopMark(): string {
    return this.#stopMark;
  }

  /** Aborts if a Stop cannot be delivered, which drops the moves' own streams: a second way to stop the base. */
  get abandoned(): AbortSignal {
    return this.#stops.signal;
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
