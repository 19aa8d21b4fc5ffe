import { readFileSync } from "node:fs";
import { imageOf, type Solid, TABLE_TOP_Z, viewpointOf } from "@robot-control/sim";
import sharp from "sharp";
import { afterEach, beforeEach, expect, test } from "vitest";
import { type SimSuite, startSimSuite } from "../support/sim-suite.ts";

let robot: SimSuite;
beforeEach(async () => {
  robot = await startSimSuite();
});
afterEach(() => robot.close());

const solid = (name: string): Solid => robot.sim.world.solids.find((it) => it.name === name)!;

/** Where the ray through a pixel meets the table, in the world, for a robot at its start pose. */
function tablePointAt(pixel: { x: number; y: number }) {
  const { lens } = robot.sim;
  const { origin, right, down, ahead } = viewpointOf(lens, { x: 0, y: 0, yaw: 0 });
  const [across, below] = [pixel.x - (lens.width - 1) / 2, pixel.y - (lens.height - 1) / 2];
  const ray = ahead.map((part, axis) => part * lens.focalPx + right[axis]! * across + down[axis]! * below);
  const length = (TABLE_TOP_Z - origin[2]) / ray[2]!;
  return { x: origin[0] + length * ray[0]!, y: origin[1] + length * ray[1]! };
}

/** From a GetPlacePoint result, which is in base_link as it stands now, to the spot that its pixel really shows. */
function errorM({
  target_point: point,
  pixel,
}: {
  target_point: Record<"x" | "y" | "z", number>;
  pixel: { x: number; y: number };
}) {
  const { x, y, yaw } = robot.sim.truePose();
  const truth = tablePointAt(pixel);
  return Math.hypot(
    x + point.x * Math.cos(yaw) - point.y * Math.sin(yaw) - truth.x,
    y + point.x * Math.sin(yaw) + point.y * Math.cos(yaw) - truth.y,
    point.z - TABLE_TOP_Z,
  );
}

test("the point is within 1 cm of the truth, also after driving, and the moves within 2 cm and 2°", async ({
  annotate,
}) => {
  const query = "place to the right of the yellow block on the table";
  const { object_id } = await robot.call("GetBbox", { query: "yellow block on the table" });
  const place = await robot.call("GetPlacePoint", { query });
  const block = solid("yellow block");
  expect(block.y - place.target_point.y).toBeGreaterThan(0.05);
  expect(Math.abs(block.x - place.target_point.x)).toBeLessThan(0.03);
  const pointErrorM = errorM(place);

  await robot.call("Move", { direction: "forward", distance: 0.5 });
  const driven = robot.sim.truePose();
  await robot.call("Move", { direction: "turn_left", angle: 90 });
  // The block is out of sight now, so only its id and odometry can give this.
  const carriedErrorM = errorM(await robot.call("GetPlacePoint", { query, anchor_id: object_id }));

  const driveErrorM = Math.hypot(driven.x - 0.5, driven.y);
  const turnErrorDeg = Math.abs(((robot.sim.truePose().yaw - driven.yaw) * 180) / Math.PI - 90);
  await annotate(JSON.stringify({ pointErrorM, carriedErrorM, driveErrorM, turnErrorDeg }));
  expect(pointErrorM).toBeLessThan(0.01);
  expect(carriedErrorM).toBeLessThan(0.01);
  expect(driveErrorM).toBeLessThan(0.02);
  expect(turnErrorDeg).toBeLessThan(2);
});

test("twenty overlapping GetBbox calls each get their own answer and picture", async () => {
  const names = ["yellow block", "red block", "blue cylinder", "green ball"];
  const phrasings = ["%", "the %", "% on the table", "find the %", "a % on the table"];
  const asked = phrasings.flatMap((phrasing) => names.map((name) => ({ name, query: phrasing.replace("%", name) })));
  const results = await Promise.all(asked.map(({ query }) => robot.call("GetBbox", { query })));

  const endsMs = robot.calls.map(({ startedAt, durationMs }) => startedAt.getTime() + durationMs);
  expect(robot.calls.filter(({ startedAt }) => startedAt.getTime() < Math.min(...endsMs)).length).toBeGreaterThan(1);
  for (const field of ["verify_image", "object_id"]) expect(new Set(results.map((it) => it[field])).size).toBe(20);

  const view = viewpointOf(robot.sim.lens, robot.sim.truePose());
  for (const [index, { name, query }] of asked.entries()) {
    const { bbox, verify_image } = results[index];
    const { column, row } = imageOf(robot.sim.lens, view, [solid(name).x, solid(name).y, TABLE_TOP_Z + 0.03]);
    expect([bbox.x1 < column && column < bbox.x2, bbox.y1 < row && row < bbox.y2], query).toEqual([true, true]);

    // The label's plate sits above the box, and is a green that the scene does not have.
    const { data } = await sharp(verify_image).raw().toBuffer({ resolveWithObject: true });
    const isLabelled = ({ x1, y1 }: typeof bbox) => {
      const at = 3 * ((y1 - 10) * 640 + x1 + 2);
      return data[at + 1]! - data[at]! > 120;
    };
    expect(
      results.slice(0, 4).map((it) => isLabelled(it.bbox)),
      query,
    ).toEqual(names.map((it) => it === name));
    const sent = robot.calls.find(({ args }) => (args as { query: string }).query === query)!.picture!.jpeg;
    expect(readFileSync(verify_image).equals(sent)).toBe(true);
  }
});

test("an agent that picks a candidate gets a point beside it, whatever it calls the thing", async () => {
  const query = "to the left of the doohickey";
  const { code, candidates } = await robot.call("GetPlacePoint", { query });
  expect(code).toBe("unsure");
  const ball = solid("green ball");
  const picked = candidates.find(({ position }: { position: { y: number } }) => Math.abs(position.y - ball.y) < 0.03);
  const { target_point } = await robot.call("GetPlacePoint", { query, anchor_id: picked.object_id });
  expect(target_point.y - ball.y).toBeGreaterThan(0.05);
  expect(Math.hypot(target_point.x - ball.x, target_point.y - ball.y)).toBeLessThan(0.15);
});

test("an id measures its thing from where the robot is now, and a turn by its bearing faces it", async () => {
  const { object_id } = await robot.call("GetBbox", { query: "green ball" });
  await robot.call("Move", { direction: "forward", distance: 0.3 });
  await robot.call("Rotate", { angle: 90 });
  const { distance_m, bearing_deg } = await robot.call("GetTargetDist", { object_id });
  await robot.call("Rotate", { angle: bearing_deg });
  const [ball, { x, y, yaw }] = [solid("green ball"), robot.sim.truePose()];
  expect(Math.abs(distance_m - Math.hypot(ball.x - x, ball.y - y))).toBeLessThan(0.02);
  expect(Math.abs(yaw - Math.atan2(ball.y - y, ball.x - x))).toBeLessThan(0.05);
});

test("ids from two pictures make a between, unless the robot moved in the meantime", async () => {
  const idOf = async (query: string) => (await robot.call("GetBbox", { query })).object_id;
  const anchor_id = await idOf("yellow block");
  const between = async () =>
    robot.call("GetPlacePoint", { query: "between them", anchor_id, second_anchor_id: await idOf("green ball") });
  const [block, ball] = [solid("yellow block"), solid("green ball")];
  const { x, y } = (await between()).target_point;
  expect(Math.hypot(x - (block.x + ball.x) / 2, y - (block.y + ball.y) / 2)).toBeLessThan(0.02);
  await robot.call("Rotate", { angle: -5 });
  expect(await between()).toMatchObject({ code: "stale_frame", reason: expect.stringContaining("anchor_id is from") });
});

test("a box in SeeWhat's picture is an anchor, unless the robot has moved since", async () => {
  const { bbox } = await robot.call("GetBbox", { query: "yellow block" });
  const place = () => robot.call("GetPlacePoint", { query: "right of it", anchor_box: bbox });
  await robot.call("SeeWhat");
  const { x, y } = (await place()).target_point;
  const block = solid("yellow block");
  expect(Math.hypot(x - block.x, y - (block.y - 0.09))).toBeLessThan(0.02);
  await robot.call("SeeWhat");
  await robot.call("Move", { direction: "forward", distance: 0.1 });
  expect(await place()).toMatchObject({ code: "stale_frame", reason: expect.stringContaining("anchor_box is from") });
});

test("a table's position has the height of a place on it", async () => {
  const { position } = await robot.call("GetBbox", { query: "table" });
  const { target_point } = await robot.call("GetPlacePoint", { query: "an empty spot on the table" });
  expect([position.z, target_point.z]).toEqual([expect.closeTo(TABLE_TOP_Z, 2.3), expect.closeTo(TABLE_TOP_Z, 2.3)]);
});
