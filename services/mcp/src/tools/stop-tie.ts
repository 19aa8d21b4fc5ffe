import { addAbortListener } from "node:events";
import { type Call, ToolFailure } from "@robot-control/peers";
import type { StopRelay } from "../stop-relay.ts";

export const DO_NOT_GO_ON = "Do not go on with your plan.";

/** Ties one call that moves the robot to the stops: those before it, by its mark, and those that motion never gets. */
export class StopTie {
  /** The two halves of a `STOP_MARK`. */
  #facadeMark: string | undefined;
  motionMark: string | undefined;
  readonly #drop = new AbortController();
  readonly #listeners: Disposable[];
  #silence: NodeJS.Timeout | undefined;

  constructor(
    { caller }: Call,
    private readonly stops: StopRelay,
  ) {
    [this.#facadeMark, this.motionMark] = caller.stopMark?.split(".") ?? [];
    this.#listeners = [
      addAbortListener(caller.signal, () => this.#drop.abort(new ToolFailure("cancelled", "The move was cancelled."))),
      addAbortListener(stops.abandoned, () => this.#dropAsStopped()),
    ];
  }

  /** For the stream that carries the move. Its reason is the `ToolFailure` to report. */
  get signal(): AbortSignal {
    return this.#drop.signal;
  }

  get stopMark(): string {
    return `${this.#facadeMark ?? this.stops.stopMark}.${this.motionMark ?? ""}`;
  }

  /** Throws if there has been a stop since the caller's mark. */
  begin(): void {
    const isStale = this.#facadeMark !== undefined && this.#facadeMark !== this.stops.stopMark;
    // Read before the move, so that a Stop which comes just too late for it still counts.
    this.#facadeMark = this.stops.stopMark;
    if (!isStale) return;
    this.motionMark = undefined;
    throw new ToolFailure("cancelled", `The robot was stopped or restarted after the last move. ${DO_NOT_GO_ON}`);
  }

  /** For a wait on work that is running already, whose result no mark may withhold. */
  resume(): void {
    this.#facadeMark = this.stops.stopMark;
  }

  /** For each report. The stream is dropped if no other follows within `silenceMs`. */
  hear(silenceMs: number, whenSilent: string): void {
    // What sets off only now was overtaken by the stop on its way.
    if (!this.#silence && this.#facadeMark !== this.stops.stopMark) this.#dropAsStopped();
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#drop.abort(new ToolFailure("timeout", whenSilent)), silenceMs);
  }

  close(): void {
    clearTimeout(this.#silence);
    for (const listener of this.#listeners) listener[Symbol.dispose]();
  }

  #dropAsStopped(): void {
    this.#drop.abort(new ToolFailure("cancelled", "Somebody stopped the robot."));
  }
}
