import { Relation, SurfaceKind } from "@robot-control/contracts/common";
import { type BoxMask, cellsInBox, maskOf } from "@robot-control/depth";
import { IDENTITY, type Vec3 } from "@robot-control/geometry";
import { judgeReach, surroundingsOf } from "@robot-control/pose-resolver";
import { DEFAULT_LENS, type Solid } from "@robot-control/sim";
import { expect, test } from "vitest";
import { placeIn, ROBOT } from "./place-in.ts";
import { box, cylinder, gapTo, look, roomWith } from "./sim-scenes.ts";

const TOP = 0.12;
const lens = { ...DEFAULT_LENS, heightM: 0.55, pitchRad: 0.8 };
const table = box(0.55, 0, 0, 0.5, 0.7, TOP);
const block = box(0.5, 0, TOP, 0.05, 0.05, 0.05);

/** The first solids are the anchors. */
function place(
  relation: Relation,
  solids: Solid[],
  more: { distanceM?: number; surface?: SurfaceKind; radiusM?: number } = {},
) {
  const { scene, boxOf } = look(roomWith(solids), lens);
  const anchors = (relation === Relation.BETWEEN ? [0, 1] : [0]).map((index) => boxOf(index)!);
  const { spot, reason } = placeIn(scene, { relation, anchors, ...more }, more.radiusM);
  return {
    point: spot?.point ?? ([Number.NaN, Number.NaN, Number.NaN] as const),
    clearanceM: spot?.clearanceM,
    reason,
  };
}
const within = (toleranceM: number, ...values: number[]) =>
  values.map((value) => expect.closeTo(value, -Math.log10(2 * toleranceM)));

test("each side is the robot's, and the spot has the table's height", () => {
  const far = { ...block, x: 0.42 };
  expect(place(Relation.LEFT_OF, [far, table]).point).toEqual(within(0.006, 0.42, 0.08, TOP));
  expect(place(Relation.RIGHT_OF, [far, table]).point).toEqual(within(0.006, 0.42, -0.08, TOP));
  expect(place(Relation.IN_FRONT_OF, [block, table]).point).toEqual(within(0.006, 0.42, 0, TOP));
});

test("behind a thing, the spot lies past what the thing hides", () => {
  const [x, y] = place(Relation.BEHIND, [block, { ...table, length: 0.7 }]).point;
  const shadowEndsAt = 0.1 + (0.425 * 0.43) / 0.38;
  expect([x > shadowEndsAt + 0.025, Math.abs(y) < 0.02]).toEqual([true, true]);
});

test("a stated distance is kept, or there is no spot", () => {
  expect(place(Relation.LEFT_OF, [block, table], { distanceM: 0.1 }).point).toEqual(within(0.005, 0.5, 0.125, TOP));
  expect(gapTo(block, place(Relation.NEXT_TO, [block, table], { distanceM: 0.15 }).point)).toBeCloseTo(0.15, 1.7);
  expect(place(Relation.LEFT_OF, [block, table], { distanceM: 0.4 }).reason).toContain("No spot 0.40 m to the left");
});

test("a mask says which of the things in a box is the anchor", () => {
  const [small, large] = [{ ...block, x: 0.42, y: 0.1 }, box(0.42, -0.05, TOP, 0.08, 0.14, 0.05)];
  const { scene, boxOf } = look(roomWith([small, large, table]), lens);
  const both = { ...boxOf(1)!, x1: boxOf(0)!.x1 };
  const mask = maskOf(scene.cloud, cellsInBox(scene.cloud, boxOf(0)!), both)!;
  const beside = (anchorMasks: BoxMask[]) =>
    placeIn(scene, { relation: Relation.BEHIND, anchors: [both], anchorMasks });
  expect(beside([mask]).spot!.point[1]).toBeCloseTo(small.y, 1.5);
  expect(beside([]).spot!.point[1]).toBeLessThan(0.03);
  expect(beside([{ ...mask, rows: 999 }]).reason).toContain("Send it as vision gave it");
});

test("a spot within reach is preferred", () => {
  const [x, y] = place(Relation.LEFT_OF, [{ ...block, x: 0.48 }, table]).point;
  expect([x <= 0.45, y > 0.05]).toEqual([true, true]);
});

test("the spot keeps clear of a thing that is in its way, even a flat one", () => {
  const coaster = cylinder(0.5, -0.09, TOP, 0.04, 0.01);
  const { point, clearanceM } = place(Relation.RIGHT_OF, [block, coaster, table]);
  expect(gapTo(coaster, point)).toBeGreaterThan(0.025);
  expect(clearanceM).toBeLessThanOrEqual(gapTo(coaster, point));
});

test("between two things is the middle of their gap, if the footprint fits", () => {
  const pair = (apartM: number) => [{ ...block, y: apartM / 2 }, cylinder(0.5, -apartM / 2, TOP, 0.025, 0.06), table];
  expect(place(Relation.BETWEEN, pair(0.24)).point).toEqual(within(0.008, 0.5, 0, TOP));
  expect(place(Relation.BETWEEN, pair(0.09)).reason).toContain("No spot between them");
});

test("at a table's edge there is no spot, although the floor and a chair of the same height are free", () => {
  const [narrow, chair] = [box(0.55, 0.17, 0, 0.5, 0.4, TOP), box(0.55, -0.25, 0, 0.4, 0.3, TOP)];
  expect(place(Relation.RIGHT_OF, [block, narrow, chair]).reason).toContain("No spot to the right");
});

test("the surface is the anchor's own, and not the largest", () => {
  const stool = box(0.55, 0, 0, 0.22, 0.26, TOP);
  expect(place(Relation.LEFT_OF, [block, stool]).point[2]).toBeCloseTo(TOP, 2.5);
  expect(
    place(Relation.LEFT_OF, [box(0.6, -0.1, 0, 0.05, 0.05, 0.05), box(0.7, 0.45, 0, 0.8, 0.6, TOP)]).point[2],
  ).toBeCloseTo(0, 2.5);
});

test("beside a thing that lies on a book is on the table", () => {
  const book = box(0.5, 0, TOP, 0.16, 0.22, 0.03);
  const { point } = place(Relation.RIGHT_OF, [{ ...block, bottomZ: TOP + 0.03 }, book, table]);
  expect([point[2], gapTo(book, point) > 0.025]).toEqual([expect.closeTo(TOP, 2.5), true]);
});

test("a thing on furniture whose top cannot be seen gets no spot on the floor", () => {
  const solids = [box(0.93, 0, 0.4, 0.05, 0.05, 0.08), box(1.1, 0, 0, 0.4, 0.3, 0.4)];
  const { scene, boxOf } = look(roomWith(solids), { ...DEFAULT_LENS, heightM: 0.25, pitchRad: 0.05 });
  expect(placeIn(scene, { relation: Relation.RIGHT_OF, anchors: [boxOf(0)!] }).reason).toContain(
    "no level surface under",
  );
});

const bowl = cylinder(0.45, -0.12, TOP, 0.085, 0.04, 0.003);

test("a bowl's floor is not the table, nor the bowl's top, but it is inside the bowl", () => {
  expect(gapTo(bowl, place(Relation.RIGHT_OF, [{ ...block, x: 0.45 }, bowl, table]).point)).toBeGreaterThan(0.025);
  expect(place(Relation.ON_TOP_OF, [bowl, table]).reason).toBeDefined();
  const { point } = place(Relation.INSIDE, [bowl, table]);
  expect([gapTo(bowl, point) < -0.028, point[2]]).toEqual([true, expect.closeTo(TOP + 0.003, 2.1)]);
  expect(place(Relation.INSIDE, [block, table]).reason).toContain("no flat floor inside");
});

test("on top of a thing needs a flat top that is wide enough, and the refusal says what would fit", () => {
  expect(place(Relation.ON_TOP_OF, [box(0.55, 0.1, TOP, 0.12, 0.14, 0.08), table]).point).toEqual(
    within(0.008, 0.55, 0.1, TOP + 0.08),
  );
  const widestM = Number(/widest has a radius of ([\d.]+)/.exec(place(Relation.ON_TOP_OF, [block, table]).reason!)![1]);
  expect(place(Relation.ON_TOP_OF, [block, table], { radiusM: widestM }).point).toEqual(
    within(0.005, 0.5, 0, TOP + 0.05),
  );
  const ball: Solid = { name: "ball", color: [0, 0, 0], shape: "ball", x: 0.5, y: 0, bottomZ: TOP, radius: 0.05 };
  expect(place(Relation.ON_TOP_OF, [ball, table]).reason).toBeDefined();
});

test("an empty spot is on the named surface, clear of things, and within reach", () => {
  const small = box(0.55, 0.2, 0, 0.4, 0.4, TOP);
  const thing = box(0.42, 0.08, TOP, 0.05, 0.05, 0.05);
  const raised = place(Relation.ON_SURFACE, [thing, small], { surface: SurfaceKind.RAISED }).point;
  expect([raised[0] <= 0.45, gapTo(thing, raised) > 0.025, gapTo(small, raised) < -0.025, raised[2]]).toEqual([
    true,
    true,
    true,
    expect.closeTo(TOP, 2.5),
  ]);
  expect(place(Relation.ON_SURFACE, [thing, small], { surface: SurfaceKind.FLOOR }).point[2]).toBeCloseTo(0, 2.5);
  expect(place(Relation.ON_SURFACE, [{ ...thing, bottomZ: 0 }], { surface: SurfaceKind.RAISED }).reason).toContain(
    "sees no table",
  );
});

test("a model's pixel passes the same checks", () => {
  const carton = box(0.6, 0.15, TOP, 0.12, 0.12, 0.08);
  const { scene } = look(roomWith([carton, table]), lens);
  const pointedAt = (x: number, y: number, z: number) => {
    const [column, row] = scene.pixelOf([x, y, z])!;
    return placeIn(scene, { relation: Relation.AT_PIXEL, pixel: { x: column, y: row } });
  };
  expect(pointedAt(0.5, -0.1, TOP).spot?.point).toEqual(within(0.003, 0.5, -0.1, TOP));
  expect(gapTo(carton, pointedAt(0.525, 0.15, TOP).spot!.point)).toBeGreaterThan(0.025);
  expect(pointedAt(0.6, 0.15, TOP + 0.08).reason).toContain("pointed at a thing");
});

test("where depth is missing nothing is free, but a sensor's speckle does no harm", () => {
  const withHoles = (isHole: (column: number, index: number) => boolean) => {
    const { scene, boxOf } = look(roomWith([block, table]), lens);
    for (const index of scene.depth.values.keys()) if (isHole(index % 640, index)) scene.depth.values[index] = 0;
    return placeIn(scene, { relation: Relation.RIGHT_OF, anchors: [boxOf(0)!] });
  };
  expect(withHoles((column) => column > 370).reason).toContain("No spot to the right");
  expect(
    withHoles((_, index) => Math.abs(Math.sin(index * 12.9898) * 43758.5453) % 1 < 0.6).spot?.point[2],
  ).toBeCloseTo(TOP, 2.5);
  expect(withHoles(() => true).reason).toContain("no depth on that thing");
});

test("numbers and boxes that cannot be are refused", () => {
  const { scene } = look(roomWith([block, table]), lens);
  const anchors = [{ x1: 600, y1: 0, x2: 700, y2: 10 }];
  expect(placeIn(scene, { relation: Relation.LEFT_OF, anchors }).reason).toContain("outside the 640×480 picture");
  expect(placeIn(scene, { relation: Relation.LEFT_OF, anchors }, Number.NaN).reason).toContain("radius is NaN");
  expect(placeIn(scene, { relation: Relation.LEFT_OF, anchors, distanceM: 1e9 }).reason).toContain("0 to 2 m");
  expect(placeIn(scene, { relation: Relation.LEFT_OF }).reason).toContain("needs 1 anchor");
});

function adviceFor(solids: Solid[], point: Vec3) {
  const { scene } = look(roomWith(solids));
  return judgeReach(ROBOT, point, surroundingsOf(scene, ROBOT, IDENTITY)).info;
}

test("the advice says where the point will be, and whether to ask again", () => {
  expect(adviceFor([], [0.7, 0, 0])).toContain("at x 0.430, y 0.000. The camera will not see it from there");
  expect(adviceFor([], [0.7, 0, 0.2])).toContain("Ask again there");
});

test("a table whose near edge is below the picture is warned of", () => {
  expect(adviceFor([box(0.55, 0, 0, 0.5, 0.8, 0.14)], [0.5, 0, 0.14])).toContain("goes on below the picture");
  expect(adviceFor([box(0.85, 0, 0, 0.5, 0.8, 0.14)], [0.7, 0, 0.14])).not.toContain("stop short");
});
