import { addAbortListener } from "node:events";
import type { Logger } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import type { CallContext } from "@robot-control/rpc";
import { LRUCache } from "lru-cache";
import { clockS } from "./clock.ts";
import type { Outcome } from "./control/move-controller.ts";
import { type Command, type Plan, planMove, ZERO } from "./control/plan.ts";
import type { Failure } from "./failure.ts";
import { type MoveOptions, type Robot, refused, runMove } from "./run-move.ts";

/** Why a move may be ended from outside. */
export const CAUSES = {
  stop: { code: FailureCode.CANCELLED, reason: "The move was stopped on request. Ask the user what to do next." },
  cancel: { code: FailureCode.CANCELLED, reason: "The move was stopped, as its caller cancelled or went away." },
  shutdown: { code: FailureCode.CANCELLED, reason: "The move was stopped, as the motion service is shutting down." },
  deadline: { code: FailureCode.TIMEOUT, reason: "The move was stopped, as the call's deadline was near." },
  watchdog: { code: FailureCode.TIMEOUT, reason: "The watchdog lost the motion service, and stopped the base." },
  estop: { code: FailureCode.ESTOP, reason: "The emergency stop is latched, and only a person may release it." },
} satisfies Record<string, Failure>;

/** An agent's next steps assume that this move was made. */
function withHalt({ failure, ...outcome }: Outcome): Outcome {
  return { ...outcome, failure: failure && { ...failure, reason: `${failure.reason} Do not go on with your plan.` } };
}

const BUSY: Failure = {
  code: FailureCode.BUSY,
  reason: "Another move is under way, and this one was not queued. Wait for its result, or call Stop.",
};

const MAX_REQUEST_ID_LENGTH = 200;
const REMEMBERED_REQUESTS = 1000;
/** A move ends this long before its call's deadline, so that the base can settle and the caller be told. */
const DEADLINE_MARGIN_MS = 1000;

export interface MoveReport extends Outcome {
  readonly repeated?: boolean;
}

/** Admits one move at a time, and each request id once. */
export class Mover {
  #current: { readonly abort: AbortController; readonly outcome: Promise<Outcome> } | undefined;
  #endedAtS: number | undefined;
  #isClosed = false;
  readonly #byRequestId = new LRUCache<string, { plan: Plan; outcome: Promise<Outcome> }>({ max: REMEMBERED_REQUESTS });

  constructor(
    private readonly robot: Robot,
    private readonly isEstopLatched: () => boolean,
    private readonly log: Logger,
  ) {}

  get isMoving(): boolean {
    return this.#current !== undefined;
  }

  /** Undefined during a move, and before the first. */
  get stillForS(): number | undefined {
    return this.#current || this.#endedAtS === undefined ? undefined : clockS() - this.#endedAtS;
  }

  async move(
    command: Command,
    requestId: string,
    call: CallContext,
    onProgress: MoveOptions["onProgress"],
  ): Promise<MoveReport> {
    const plan = planMove(command, this.robot.settings.motion);
    if ("code" in plan) return refused(plan);
    if (requestId.length > MAX_REQUEST_ID_LENGTH) {
      const reason = `The request_id has ${requestId.length} characters. Give one of at most ${MAX_REQUEST_ID_LENGTH}.`;
      return refused({ code: FailureCode.OUT_OF_RANGE, reason });
    }
    const first = this.#byRequestId.get(requestId);
    if (first) {
      const isSame = (["axis", "sign", "goal"] as const).every((key) => first.plan[key] === plan[key]);
      if (isSame) return { ...(await first.outcome), repeated: true };
      const reason =
        "This request_id was already used for a different move, so nothing moved. Give a new one, or none.";
      return refused({ code: FailureCode.OUT_OF_RANGE, reason });
    }
    if (this.isEstopLatched()) return withHalt(refused(CAUSES.estop));
    // A move that was stopped is only settling, so the next may wait for it.
    const isBusy = (this.#current && !this.#current.abort.signal.aborted) || this.robot.heartbeat.isAnotherMoving;
    if (isBusy) return refused(BUSY);
    if (this.#isClosed) return withHalt(refused(CAUSES.shutdown));

    const abort = new AbortController();
    const current = { abort, outcome: this.#run(plan, abort, call, onProgress, this.#current?.outcome) };
    this.#current = current;
    if (requestId) this.#byRequestId.set(requestId, { plan, outcome: current.outcome });
    try {
      return await current.outcome;
    } finally {
      this.#endedAtS = clockS();
      if (this.#current === current) this.#current = undefined;
    }
  }

  /** Ends the move in progress, and says whether there was one. Zero velocity has been published when this returns. */
  stop(cause: Failure): boolean {
    this.interrupt(cause);
    // Also when idle: somebody asked, and another program may have left the base rolling.
    this.robot.output.publish(ZERO);
    return this.isMoving;
  }

  interrupt(cause: Failure): void {
    this.#current?.abort.abort(cause);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.interrupt(CAUSES.shutdown);
    await Promise.allSettled([this.#current?.outcome]);
  }

  #veto(): Failure | undefined {
    if (this.isEstopLatched()) return CAUSES.estop;
    return this.robot.heartbeat.isAnotherMoving ? BUSY : undefined;
  }

  async #run(
    plan: Plan,
    abort: AbortController,
    { signal, deadlineMs }: CallContext,
    onProgress: MoveOptions["onProgress"],
    previous: Promise<Outcome> | undefined,
  ): Promise<Outcome> {
    const listener = addAbortListener(signal, () => abort.abort(CAUSES.cancel));
    const leftMs = Math.min(deadlineMs - Date.now(), 2 ** 31 - 1);
    const timer = setTimeout(() => abort.abort(CAUSES.deadline), leftMs - Math.min(DEADLINE_MARGIN_MS, leftMs / 2));
    try {
      await Promise.allSettled([previous]);
      const outcome = await runMove(this.robot, plan, { signal: abort.signal, veto: () => this.#veto(), onProgress });
      const { axis, sign, goal } = plan;
      this.log.info({ axis, goal: sign * goal, achieved: outcome.achieved }, outcome.failure?.reason ?? "Moved.");
      return withHalt(outcome);
    } finally {
      clearTimeout(timer);
      listener[Symbol.dispose]();
    }
  }
}
