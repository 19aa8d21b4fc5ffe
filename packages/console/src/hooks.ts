import { useEffect, useState } from "preact/hooks";
import { MAKE_WAY, whileWatching } from "./watchers.ts";

/** A request that hangs, as over a link that went silent, is given up after this. */
const GIVE_UP_MS = 15_000;

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Repeats a step while the page is visible, one at a time. It gives the last error, if the last step failed.
 * @param step Gives the milliseconds to wait before the next.
 */
export function usePoll(
  step: (signal: AbortSignal) => Promise<number>,
  inputs: unknown[],
  giveUpMs = GIVE_UP_MS,
): Error | undefined {
  const [error, setError] = useState<Error>();
  useEffect(() => {
    let isLive = true;
    let current = new AbortController();
    async function run(): Promise<void> {
      while (isLive) {
        if (document.hidden) {
          await pause(250);
          continue;
        }
        const poll = new AbortController();
        current = poll;
        let waitMs = 500;
        try {
          waitMs = await whileWatching(poll, giveUpMs, step);
          setError(undefined);
        } catch (failure) {
          if (isLive && poll.signal.reason !== MAKE_WAY) setError(failure as Error);
        }
        if (waitMs > 0) await pause(waitMs);
      }
    }
    setError(undefined);
    void run();
    return () => {
      isLive = false;
      current.abort();
    };
  }, inputs);
  return error;
}

export interface Action<Value> {
  run(work: () => Promise<Value>): Promise<void>;
  isBusy: boolean;
  value: Value | undefined;
  error: string | undefined;
}

/** The state of something that a button starts. */
export function useAction<Value>(): Action<Value> {
  const [state, setState] = useState<Omit<Action<Value>, "run">>({ isBusy: false, value: undefined, error: undefined });
  async function run(work: () => Promise<Value>): Promise<void> {
    setState((last) => ({ ...last, isBusy: true, error: undefined }));
    try {
      setState({ isBusy: false, value: await work(), error: undefined });
    } catch (error) {
      setState({ isBusy: false, value: undefined, error: (error as Error).message });
    }
  }
  return { ...state, run };
}

/** A URL for a picture, which is let go when the picture changes. */
export function useObjectUrl(blob: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const next = blob && URL.createObjectURL(blob);
    setUrl(next);
    return () => next && URL.revokeObjectURL(next);
  }, [blob]);
  return url;
}
