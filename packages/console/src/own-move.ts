import type { Verdict } from "@robot-control/tools";
import { useEffect, useRef, useState } from "preact/hooks";
import { callTool, getTicket, STOP_TIMEOUT_MS, Unreachable } from "./robot.ts";
import { makeWay } from "./watchers.ts";

/** A result follows the end of its move at once. If the base has stood this long without one, it was lost on the way. */
const RESULT_PATIENCE_MS = 5000;
const GAVE_UP = "The connection was lost during the move, so its result is unknown. Check where the robot is.";

/** What the page last learnt of the base. */
export interface Sight {
  isLost: boolean;
  isMoving: boolean;
  /** On `performance.now()`'s scale. */
  askedAtMs: number;
}

export interface OwnMove {
  start(args: object): Promise<void>;
  /** Stops any client's move. */
  stop(): Promise<void>;
  isBusy: boolean;
  result: Verdict | undefined;
  problem: string | undefined;
}

/** The move that this page makes. Aborting its request drops the connection, on which the robot stops. */
export function useOwnMove({ isLost, isMoving, askedAtMs }: Sight): OwnMove {
  const [state, setState] = useState<{ isBusy?: boolean; result?: Verdict; problem?: string }>({});
  const [stopProblem, setStopProblem] = useState<string>();
  const running = useRef<{ abort: AbortController; aliveAtMs: number }>();

  async function start(args: object): Promise<void> {
    if (running.current) return;
    const abort = new AbortController();
    running.current = { abort, aliveAtMs: performance.now() };
    setStopProblem(undefined);
    setState({ isBusy: true });
    try {
      const ticket = await getTicket().catch(({ message }: Error) => {
        throw new Error(`The move was not sent. ${message}`);
      });
      const { result } = await callTool("Move", args, { ticket, signal: abort.signal }).catch((error) => {
        throw error instanceof Unreachable ? new Error(GAVE_UP) : error;
      });
      setState({ result });
    } catch (error) {
      setState({ problem: (error as Error).message });
    }
    running.current = undefined;
  }

  async function stop(): Promise<void> {
    const move = running.current;
    makeWay();
    setStopProblem(undefined);
    try {
      const { result } = await callTool("Stop", {}, { signal: AbortSignal.timeout(STOP_TIMEOUT_MS) });
      if (result.execution_result !== "success") throw new Error(result.reason);
    } catch (error) {
      move?.abort.abort();
      if (!running.current || running.current === move) {
        setStopProblem(`The stop is NOT confirmed. ${(error as Error).message}`);
      }
    }
  }

  useEffect(() => {
    const move = running.current;
    if (!move) return;
    if (isMoving) move.aliveAtMs = askedAtMs;
    if (isLost || askedAtMs - move.aliveAtMs > RESULT_PATIENCE_MS) move.abort.abort();
  }, [isLost, askedAtMs]);

  // Signing out takes the stop button away, so the move must go with it.
  useEffect(() => () => running.current?.abort.abort(), []);

  return { start, stop, isBusy: state.isBusy ?? false, result: state.result, problem: stopProblem ?? state.problem };
}
