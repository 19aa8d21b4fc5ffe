import { expect, test } from "vitest";
import { CAUSES, Supervisor } from "./supervisor.ts";

test("a stop since the last leg is reported also while another service moves", () => {
  const supervisor = new Supervisor({ base: { halt() {}, isDriven: false } }, () => CAUSES.busy);
  const open = (stopMark: string) => supervisor.open({ resources: ["base"], expiresAtS: 0, stopMark }, async () => {});
  const before = supervisor.stopMark;
  supervisor.stop(CAUSES.stop);
  expect([open(before), open(supervisor.stopMark)]).toEqual([CAUSES.marked, CAUSES.busy]);
});
