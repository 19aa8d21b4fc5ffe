import { expect, it } from "vitest";
import { Gate } from "./gate.ts";

it("frees a waiting call's place on a cancel, and a working call's only when it stops", async () => {
  const gate = new Gate();
  gate.setLimits({ max_concurrent: 1, max_queued: 1 });
  const [working, waiting, live] = [new AbortController(), new AbortController(), new AbortController()];
  const started: string[] = [];
  let finish = (): void => {};
  const first = gate.run(working.signal, () => new Promise<void>((resolve) => (finish = resolve)));
  const second = gate.run(waiting.signal, async () => started.push("second"));
  await expect(gate.run(live.signal, async () => {})).rejects.toThrow("busy with 2 calls");
  working.abort();
  waiting.abort();
  await expect(second).rejects.toThrow();
  const third = gate.run(live.signal, async () => started.push("third"));
  await new Promise(setImmediate);
  expect(started).toEqual([]);
  finish();
  await Promise.all([first, third]);
  expect(started).toEqual(["third"]);
});
