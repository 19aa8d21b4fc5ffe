import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { begin, logFields, originOf } from "./request.ts";

const tool = { kind: "tool", name: "SeeWhat" } as const;

test("requests that overlap each keep their id, and pass it to what they call", async () => {
  const idsWithin = (id: string, waitMs: number) =>
    begin(tool, { id }).run(async () => {
      await sleep(waitMs);
      return [logFields().request_id, begin({ kind: "grpc_client", name: "Capture" }).request.id];
    });
  expect(await Promise.all([idsWithin("slow", 20), idsWithin("quick", 1)])).toEqual([
    ["slow", "slow"],
    ["quick", "quick"],
  ]);
  expect(logFields()).toEqual({});
});

test.each(["two\nlines", "x".repeat(65), "", '"}', ["a", "b"]])("the header %j is not taken as an id", (value) => {
  const origin = originOf(() => value);
  expect(origin).toEqual({});
  expect(begin(tool, origin).request.id).toMatch(/^[0-9a-f-]{36}$/);
});
