import { onTestFinished } from "vitest";

/** Of the newest child process of that name, by its parent's log. */
export const pidOf = (name: string, log: string): number =>
  Number([...log.matchAll(new RegExp(`"service":"${name}","pid":(\\d+)`, "g"))].at(-1)![1]);

/** Makes a process as slow as image work could ever make it, until the returned function is called. */
export function freeze(pid: number): () => void {
  let isFrozen = true;
  const thaw = (): void => {
    if (isFrozen) process.kill(pid, "SIGCONT");
    isFrozen = false;
  };
  process.kill(pid, "SIGSTOP");
  onTestFinished(thaw);
  return thaw;
}
