// Looking round, remembering, finding and approaching, through MCP on `up --sim`.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { settingsWith } from "@robot-control/config";
import { apart, movedBy } from "@robot-control/kinematics";
import { DEFAULT_WORLD, type Solid } from "@robot-control/sim";
import { callToEnd } from "@robot-control/tools/client";
import { isDownloaded } from "@robot-control/vision";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../support/cli.ts";
import { freePort } from "../support/free-port.ts";
import { describeNeeding } from "../support/needs.ts";
import { startSimSuite } from "../support/sim-suite.ts";

const SLOW = { timeout: 240_000 };
const solid = (name: string) => DEFAULT_WORLD.solids.find((it) => it.name === name)!;

async function start(settings: Parameters<typeof startSimSuite>[0] = {}) {
  const robot = await startSimSuite(settings);
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= robot.close());
  onTestFinished(close);
  // biome-ignore lint/suspicious/noExplicitAny: tests look at whatever a result holds
  const call = async (name: string, args = {}): Promise<any> =>
    (await callToEnd({ url: new URL(robot.url) }, { name, arguments: args })).structuredContent;
  const errorOf = ({ position }: { position: { x: number; y: number } }, thing: Solid) =>
    apart(movedBy(robot.sim.truePose(), { ...position, yaw: 0 }), thing);
  return { ...robot, close, call, errorOf };
}

test(
  "what was looked at is recalled by any word, once, after a restart too, until it is seen to be gone or is wiped",
  SLOW,
  async () => {
    const settings = { state: { dir: scratchFolder() }, mcp: { port: await freePort() } };
    const first = await start(settings);
    expect(await first.call("Recall", { query: "purple box" })).toMatchObject({ code: "not_found" });
    const { things } = await first.call("LookAround");
    for (const name of ["yellow block", "red block", "green ball", "purple box", "orange ball", "white cylinder"]) {
      expect(
        things.filter((thing: never) => first.errorOf(thing, solid(name)) < 0.08),
        name,
      ).toHaveLength(1);
    }
    await first.call("RecordMapLocation", { name: "厨房" });
    await first.close();

    const robot = await start(settings);
    expect((await robot.call("GetMapMapping")).places[0]).toMatchObject({ name: "厨房", usable: true });
    const recalled = await robot.call("Recall", { query: "白色的东西" });
    expect(recalled).toMatchObject({ execution_result: "success", age_s: expect.any(Number) });
    expect(robot.errorOf(recalled, solid("white cylinder"))).toBeLessThan(0.1);
    expect(robot.sim.truePose()).toEqual({ x: 0, y: 0, yaw: 0 });

    expect((await robot.call("Recall", { query: "ball" })).reason).toMatch(
      /green ball.*orange ball|orange ball.*green ball/,
    );

    const named = async (colour: string) =>
      (await robot.call("GetMap")).things.filter(({ description }: { description: string }) =>
        description.startsWith(colour),
      );
    await robot.call("Move", { direction: "forward", distance: 0.2 });
    await robot.call("GetBbox", { query: "blue cylinder" });
    expect(await named("blue")).toHaveLength(1);
    robot.sim.setWorld({
      ...DEFAULT_WORLD,
      solids: DEFAULT_WORLD.solids.filter((it) => it !== solid("blue cylinder")),
    });
    await robot.call("Rotate", { angle: 5 });
    await robot.call("SeeWhat");
    await expect.poll(() => named("blue")).toEqual([]);
    expect(await robot.call("Recall", { query: "blue cylinder" })).toMatchObject({ code: "not_found" });
    expect(await named("red")).toHaveLength(1);

    const folder = join(settings.state.dir, `port-${settings.mcp.port}`, "simulator", "memory");
    expect(readdirSync(folder).length).toBeGreaterThan(8);
    expect((await runCli(["forget", "--url", robot.url])).stdout).toContain("Forgot");
    expect([existsSync(folder), (await robot.call("Recall", { query: "purple box" })).code]).toEqual([
      false,
      "not_found",
    ]);
  },
);

test("Approach finds a thing that is out of view, and ends facing it at the stand-off", SLOW, async () => {
  const robot = await start();
  const ball = solid("orange ball");
  const result = await robot.call("Approach", { query: "orange ball", standoff_m: 0.3 });
  expect(result).toMatchObject({ execution_result: "success", gap_m: expect.closeTo(0.3, 1) });
  // The localiser may have jumped by 2 cm each way between the look and the end.
  expect(Math.abs(apart(robot.sim.truePose(), ball) - 0.085 - 0.15 - 0.3)).toBeLessThan(0.06);
  expect(robot.errorOf(result, ball)).toBeLessThan(0.08);
  expect([Math.abs(result.bearing_deg) < 6, robot.sim.model.hasTouched]).toEqual([true, false]);
});

test("a spot that is out of reach from this side gets a route to a side from which it is not", SLOW, async () => {
  const robot = await start({ pose: { reach_max_x_m: 0.5 } });
  const place = await robot.call("GetPlacePoint", { query: "right of the red block" });
  expect(place).toMatchObject({ reachable: false, suggested_goto: expect.anything() });
  expect(await robot.call("GoTo", place.suggested_goto)).toMatchObject({ execution_result: "success" });
  expect(apart(robot.sim.truePose(), place.target_point)).toBeLessThan(0.52);
  expect(robot.sim.model.hasTouched).toBe(false);
});

test(
  "a base that steers like a car shuffles round to find a thing, and says how far its turn travels",
  SLOW,
  async () => {
    const robot = await start({ motion: { drive: "ackermann" } });
    const found = await robot.call("Find", { query: "purple box" });
    expect([found.execution_result, Math.abs(found.bearing_deg) < 9], found.reason).toEqual(["success", true]);
    expect(apart(robot.sim.truePose(), { x: 0, y: 0 })).toBeLessThan(0.5);
    expect((await robot.call("Rotate", { angle: 20 })).reason).toMatch(/along an arc of 0.[12]/);
  },
);

describeNeeding(
  isDownloaded(settingsWith().vision.detector),
  "This needs the default detector. Run: npx robot_control models download",
)("with the default detector", () => {
  test("a look-alike ahead does not end the search", SLOW, async () => {
    const robot = await start({ vision: {} });
    await expect
      .poll(async () => (await robot.call("GetStatus")).vision.detector_state, { timeout: 120_000, interval: 500 })
      .toBe("ready");
    const found = await robot.call("Find", { query: "orange ball" });
    expect(found).toMatchObject({ execution_result: "success" });
    expect(robot.errorOf(found, solid("orange ball"))).toBeLessThan(0.1);
  });
});
