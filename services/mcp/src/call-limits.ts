import type { Settings } from "@robot-control/config";
import { ToolFailure } from "@robot-control/peers";

/** Refuses excess calls at once. A queue would only make every answer late, and a late move is a surprise. */
export class CallLimits {
  #inProgress = 0;
  #allowance = Number.POSITIVE_INFINITY;
  #refilledAtMs = 0;

  constructor(
    private readonly limits: Pick<Settings["mcp"], "max_calls_per_s" | "max_calls_at_once">,
    private readonly nowMs: () => number = () => performance.now(),
  ) {}

  async admit<T>(work: () => Promise<T>): Promise<T> {
    const { max_calls_per_s: rate, max_calls_at_once: atOnce } = this.limits;
    const nowMs = this.nowMs();
    this.#allowance = Math.min(rate, this.#allowance + (rate * (nowMs - this.#refilledAtMs)) / 1000);
    this.#refilledAtMs = nowMs;
    if (this.#allowance < 1) throw new ToolFailure("busy", `The limit is ${rate} calls a second. Wait, and try again.`);
    if (this.#inProgress >= atOnce) {
      throw new ToolFailure("busy", `${atOnce} calls are in progress, which is the limit. Wait, and try again.`);
    }
    this.#allowance--;
    this.#inProgress++;
    try {
      return await work();
    } finally {
      this.#inProgress--;
    }
  }
}
