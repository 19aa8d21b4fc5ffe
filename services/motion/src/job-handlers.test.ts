import { FailureCode } from "@robot-control/contracts/common";
import type { MoveOutcome } from "@robot-control/contracts/motion";
import { expect, test } from "vitest";
import { CALL, isZero, newRig, startRig } from "./testing/rig.ts";
import { turn } from "./testing/simulated-move.ts";

type Client = Awaited<ReturnType<typeof startRig>>["client"];

async function hold(client: Client, leaseS = 30) {
  const drop = new AbortController();
  const said = client.hold({ leaseS }, { ...CALL, signal: drop.signal })[Symbol.asyncIterator]();
  const { jobId, failure } = (await said.next()).value;
  async function step(): Promise<MoveOutcome | undefined> {
    for await (const { event } of client.move({ jobId, command: turn(5) }, CALL))
      if (event.case === "outcome") return event.value;
  }
  const ending = said.next().then(
    ({ value }) => value?.failure,
    () => {},
  );
  return { jobId, failure, step, ending, drop: () => drop.abort() };
}

test("a held job keeps the base between its steps, and a Stop there ends the rest", async () => {
  const { client, move, sent } = await startRig();
  const job = await hold(client);
  expect((await job.step())!.failure).toBeUndefined();
  expect((await client.getActivity({}, CALL)).stillForS).toBeDefined();
  expect([(await move(turn(5))).failure?.code, (await hold(client)).failure?.code]).toEqual([
    FailureCode.BUSY,
    FailureCode.BUSY,
  ]);

  expect((await client.stop({}, CALL)).wasMoving).toBe(true);
  const stoppedAt = sent.length;
  expect([(await job.ending).code, (await job.step())!.failure?.code]).toEqual([
    FailureCode.CANCELLED,
    FailureCode.CANCELLED,
  ]);
  expect(sent.slice(stoppedAt).every(isZero)).toBe(true);
  expect((await move(turn(5))).failure).toBeUndefined();
});

test("a job ends with its lease, and with its holder's call", async () => {
  const { client } = await startRig();
  const leased = await hold(client);
  await client.renew({ jobId: leased.jobId, leaseS: 0.05 }, CALL);
  expect([(await leased.ending).code, (await leased.step())!.failure?.code]).toEqual([
    FailureCode.TIMEOUT,
    FailureCode.TIMEOUT,
  ]);

  const dropped = await hold(client);
  dropped.drop();
  await expect.poll(async () => (await client.getActivity({}, CALL)).moving).toBe(false);
  expect((await dropped.step())!.failure?.code).toBe(FailureCode.CANCELLED);
});

test("a run of odometry, and its start, outlast the service but not the base's driver", async () => {
  const rig = newRig();
  const base = rig.startBase();
  async function news(client: Client) {
    await client.listen({}, CALL);
    for await (const { odometryRun, start } of client.watchBase({}, CALL)) return { odometryRun, start };
  }
  const first = await rig.startService();
  expect((await news(first.client))!.start).toBeUndefined();
  await first.move(turn(20));
  const run = await news(first.client);
  expect(run!.start).toMatchObject({ yaw: 0 });
  await first.close();

  const second = await rig.startService();
  expect(await news(second.client)).toEqual(run);
  await second.close();
  base.close();
  rig.startBase({ base: { odometryStart: { x: 0, y: 0, yaw: 0.35 } } });
  const anew = await news((await rig.startService()).client);
  expect([anew!.odometryRun === run!.odometryRun, anew!.start]).toEqual([false, undefined]);
});
