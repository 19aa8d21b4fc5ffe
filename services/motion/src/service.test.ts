import { setTimeout as sleep } from "node:timers/promises";
import { Direction, FailureCode, SensorState } from "@robot-control/contracts/common";
import { describe, expect, it } from "vitest";
import { CALL, EMPTY_ROOM, isZero, startRig } from "./testing/rig.ts";
import { drive, turn } from "./testing/simulated-move.ts";

describe("the motion service", () => {
  it("drives and turns, with progress, and reports what it achieved", async () => {
    const { client, move, base, sent } = await startRig();
    const events = [];
    for await (const { event } of client.move({ command: drive(0.2) }, CALL)) events.push(event);
    const fractions = events.flatMap((event) => (event.case === "progress" ? [event.value.fraction] : []));
    expect(fractions.length).toBeGreaterThan(1);
    expect(fractions.at(-1)).toBeGreaterThan(fractions[0]);
    expect(events.at(-1)).toMatchObject({ case: "outcome", value: { unguarded: false } });
    expect(events.at(-1).value.failure).toBeUndefined();
    expect(events.at(-1).value.achieved.distanceM).toBeCloseTo(base.truePose().x, 2);
    expect(Math.abs(base.truePose().x - 0.2)).toBeLessThan(0.02);

    expect((await move(turn(-30))).achieved.angleRad).toBeCloseTo(Math.PI / 6, 1);
    expect(base.truePose().yaw).toBeCloseTo(-Math.PI / 6, 1);
    expect(isZero(sent.at(-1))).toBe(true);
    expect(await client.getActivity({}, CALL)).toMatchObject({ moving: false, stillForS: expect.any(Number) });
  });

  it("publishes nothing and reads no sensor while idle, nor for a move that it refuses", async () => {
    const { graph, move, sent, client } = await startRig();
    const probe = graph.node("probe");
    const beats = [];
    probe.subscribe("std_msgs/msg/String", "/robot_control/motion_heartbeat", { reliable: true, depth: 9 }, (beat) =>
      beats.push(beat),
    );
    for (const command of [
      drive(1000),
      drive(1e308),
      drive(-0.3),
      drive(NaN),
      turn(0),
      drive(1, Direction.LEFT),
      undefined,
    ]) {
      expect((await move(command)).failure.code).toBe(FailureCode.OUT_OF_RANGE);
    }
    await sleep(300);
    expect([...sent, ...beats]).toEqual([]);
    expect([...probe.subscribersOf("/odom"), ...probe.subscribersOf("/scan"), ...probe.subscribersOf("/tf")]).toEqual(
      [],
    );
    expect((await client.getActivity({}, CALL)).stillForS).toBeUndefined();
  });

  it("makes one move at a time, and takes the next straight after a Stop", async () => {
    const { client, move, base } = await startRig();
    const first = move(drive(3));
    await expect.poll(() => base.truePose().x).toBeGreaterThan(0.03);
    expect((await move(turn(90))).failure.code).toBe(FailureCode.BUSY);
    expect((await client.stop({}, CALL)).wasMoving).toBe(true);
    const next = move(turn(5));
    const { failure, achieved } = await first;
    expect(failure).toMatchObject({ code: FailureCode.CANCELLED, reason: expect.stringContaining("Do not go on") });
    expect((await next).failure).toBeUndefined();
    expect(achieved.distanceM).toBeCloseTo(base.truePose().x, 2);
    expect((await client.stop({}, CALL)).wasMoving).toBe(false);
  });

  it("gives a repeated request id the first result, during the move and after it, and does not move again", async () => {
    const { move, base, sent } = await startRig();
    const [first, during] = await Promise.all([1, 2].map(() => move(drive(0.1), { requestId: "a" })));
    const count = sent.length;
    const after = await move(drive(0.1), { requestId: "a" });
    expect([first.repeated, during.repeated, after.repeated]).toEqual([false, true, true]);
    expect([during.achieved, after.achieved]).toEqual([first.achieved, first.achieved]);
    expect((await move(drive(0.2), { requestId: "a" })).failure.reason).toContain("a different move");
    expect((await move(drive(0.2), { requestId: "a".repeat(201) })).failure.reason).toContain("at most 200");
    expect(sent.length).toBe(count);
    expect(base.truePose().x).toBeCloseTo(0.1, 1);
  });

  it("stops before the call's deadline", async () => {
    const { move, base } = await startRig();
    const { failure, achieved } = await move(drive(3), { timeoutMs: 3000 });
    expect(failure.code).toBe(FailureCode.TIMEOUT);
    expect(achieved.distanceM).toBeCloseTo(base.truePose().x, 2);
  });

  it("stops short of an obstacle that a backward-facing lidar sees, names it, and drives away from it", async () => {
    const world = { ...EMPTY_ROOM, room: { ...EMPTY_ROOM.room, maxX: 0.4 } };
    const { move, base } = await startRig({}, { world });
    const { failure, obstacle } = await move(drive(1));
    expect(failure).toMatchObject({
      code: FailureCode.BLOCKED,
      reason: expect.stringMatching(/ahead, at bearing .* range 0\.2/),
    });
    expect(Math.abs(obstacle.bearingRad)).toBeLessThan(0.3);
    expect(base.model.clearanceM()).toBeCloseTo(0.1, 1);
    expect((await move(drive(0.05, Direction.BACKWARD))).failure).toBeUndefined();
  });

  it("waits for a move of another service on the same robot to end", async () => {
    const { move, base, graph, startService, client } = await startRig();
    const other = await startService(graph.node("other"));
    const first = move(drive(3));
    await expect.poll(() => base.truePose().x).toBeGreaterThan(0.02);
    expect((await other.move(turn(10))).failure.code).toBe(FailureCode.BUSY);
    await client.stop({}, CALL);
    await first;
    expect((await other.move(turn(3))).failure).toBeUndefined();
  });

  it("stops the base when it is closed, and tells the caller", async () => {
    const { move, base, close, sent } = await startRig();
    const outcome = move(drive(3));
    await expect.poll(() => base.truePose().x).toBeGreaterThan(0.02);
    await close();
    expect((await outcome).failure.reason).toContain("shutting down");
    expect(isZero(sent.at(-1))).toBe(true);
  });

  it("gives its pose, limits and sensors", async () => {
    const { client } = await startRig({ max_duration_s: 10 }, { base: { start: { x: 1, y: 2, yaw: 0.5 } } });
    await expect
      .poll(() => client.getStatus({}, CALL))
      .toMatchObject({
        pose: { xM: 1, yM: 2, yawRad: expect.closeTo(0.5) },
        estop: false,
        watchdog: false,
        limits: { speedMS: 0.2, maxDistanceM: expect.closeTo(1.65) },
        sensors: [
          { name: "odometry", state: SensorState.OK },
          { name: "scan", state: SensorState.OK },
        ],
      });
  });
});
