import { wrapAngle } from "@robot-control/geometry";
import {
  apart,
  distanceTo,
  endOf,
  goalsFacing,
  into,
  lengthOf,
  ORIGIN,
  type Route,
  stretchesOf,
  walkerOf,
} from "@robot-control/kinematics";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { FloorMap } from "../map/floor-map.ts";
import { PublishedMap } from "../map/published-map.ts";
import { type Block, floorWith, mapOf } from "../testing/floors.ts";
import { arcLineArc } from "./manoeuvres.ts";
import { planRoute } from "./plan-route.ts";
import { reviewStretch } from "./review.ts";

const between = (min: number, max: number) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((it) => it / 1000);
const pose = fc.record({ x: between(-2.4, 2.4), y: between(-2.4, 2.4), yaw: between(-3, 3) });
const wallWithDoor = (halfM: number): Block[] => [
  [1, -3, 1.1, -halfM],
  [1, halfM, 1.1, 3],
];

/** By the blocks' own edges, and not by the planner's field. */
function leastGap({ footprint }: FloorMap, route: Route, blocks: Block[]): number {
  const edges = blocks.flatMap(([x1, y1, x2, y2]) =>
    Array.from({ length: 301 }, (_, at) => [x1 + ((x2 - x1) * at) / 300, y1 + ((y2 - y1) * at) / 300]).flatMap(
      ([x, y]) =>
        [
          [x!, y1],
          [x!, y2],
          [x1, y!],
          [x2, y!],
        ] as const,
    ),
  );
  let gapM = Infinity;
  for (const stretch of stretchesOf(route)) {
    const [walk, total] = [walkerOf(stretch), stretch.legs.reduce((sum, { amount }) => sum + amount, 0)];
    for (let at = 0; at <= total; at += 0.03) {
      const seen = into(walk(at).pose);
      for (const point of edges) gapM = Math.min(gapM, distanceTo(footprint, ...seen(point)));
    }
  }
  return gapM;
}

test("an arc, a line and an arc end on their goal, forward and backward", () => {
  fc.assert(
    fc.property(pose, pose, fc.constantFrom(1, -1), (start, goal, way) => {
      const ways = arcLineArc(start, goal, 0.6, way);
      expect(ways.length).toBeGreaterThanOrEqual(2);
      for (const legs of ways) {
        const end = endOf({ start, legs });
        expect(apart(end, goal) + Math.abs(wrapAngle(end.yaw - goal.yaw))).toBeLessThan(0.002);
      }
    }),
  );
});

test.each(["differential", "holonomic", "ackermann"] as const)(
  "a %s route ends on its goal, keeps clear, and is one that the base can drive",
  (drive) => {
    const blocks = [...wallWithDoor(0.3), [-1.5, 0.6, -0.5, 1.2] as Block];
    const floor = floorWith(blocks, { drive, footprint_offset_m: 0.05 });
    fc.assert(
      fc.property(pose, (goal) => {
        fc.pre(floor.map!.distanceAt(goal.x, goal.y) > 0.45);
        const { route } = planRoute(floor, ORIGIN, [goal]);
        const end = endOf(route);
        expect(apart(end, goal)).toBeLessThan(0.004);
        expect(Math.abs(wrapAngle(end.yaw - goal.yaw))).toBeLessThan(drive === "ackermann" ? 0.07 : 0.002);
        expect(leastGap(floor, route, blocks)).toBeGreaterThan(0.03);
        for (const { course } of route.legs) {
          if (drive !== "holonomic") expect(course.y).toBe(0);
          if (drive === "ackermann") expect(Math.abs(course.yaw) * 0.5).toBeLessThan(Math.abs(course.x));
        }
      }),
      { numRuns: 12 },
    );
  },
);

test("a long body goes straight through a corridor that it could not turn in", () => {
  const blocks: Block[] = [
    [0.8, -3, 2, -0.25],
    [0.8, 0.25, 2, 3],
  ];
  const floor = floorWith(blocks, { footprint_length_m: 0.6 });
  const { route } = planRoute(floor, { x: -0.5, y: 0.8, yaw: 2 }, [{ x: 1.5, y: 0, yaw: 0 }]);
  expect(leastGap(floor, route, blocks)).toBeGreaterThan(0.03);
  expect(() => planRoute(floor, ORIGIN, [{ x: 1.5, y: 0, yaw: Math.PI / 2 }])).toThrow("does not fit at that goal");
});

test("a slit, a goal in a wall and a goal past the limit are each refused", () => {
  const floor = floorWith(wallWithDoor(0.1));
  expect(() => planRoute(floor, ORIGIN, [{ x: 2, y: 0 }])).toThrow("No way that the robot fits");
  expect(() => planRoute(floor, ORIGIN, [{ x: 1.05, y: 1 }])).toThrow("does not fit at that goal");
  expect(() => planRoute(floor, ORIGIN, [{ x: 1e4, y: 1e4 }])).toThrow("Give a nearer goal");
  expect(() => new PublishedMap({ ...floor.map!.grid, width: 5000, height: 5000 })).toThrow("the limit is 16000000");
  expect(() => new PublishedMap({ ...floor.map!.grid, width: 7 })).toThrow("cannot be");
});

test("a keep-out zone is driven round", () => {
  const [floor, zone] = [floorWith([]), [0.8, -1, 1.2, 1] as Block];
  expect(lengthOf(planRoute(floor, ORIGIN, [{ x: 2, y: 0 }]).route)).toBeCloseTo(2);
  floor.keepOut = mapOf([zone]);
  expect(leastGap(floor, planRoute(floor, ORIGIN, [{ x: 2, y: 0 }]).route, [zone])).toBeGreaterThan(0.03);
});

test("of the sides of a point, one is chosen that the base fits at", () => {
  const floor = floorWith([[0.8, -0.6, 1.8, 0.6]]);
  const { goal } = planRoute(
    floor,
    ORIGIN,
    goalsFacing({ x: 1.7, y: 0, z: 0.2 }, ORIGIN, () => 0.42),
  );
  expect(goal.x).toBeGreaterThan(2);
});

test("a stretch is cleared only where the lidar has lately given readings, and is blocked by what steps in", () => {
  const floor = floorWith([]);
  const stretch = (x: number) => ({ start: ORIGIN, legs: [{ course: { x, y: 0, yaw: 0 }, amount: 1 }] });
  const scan = (ahead: number, nowS: number) => {
    const rangesM = Array.from({ length: 360 }, (_, beam) => (beam < 30 || beam > 330 ? ahead : 2.5));
    floor.addScans(ORIGIN, [{ origin: ORIGIN, stepRad: Math.PI / 180, rangesM, maxRangeM: 8 }], 0, nowS);
    return [1, -1].map((x) => reviewStretch(floor, ORIGIN, stretch(x), 0, nowS));
  };
  expect(scan(Number.NaN, 10)).toMatchObject([{ clearM: expect.closeTo(0, 1), isBlocked: false }, { clearM: 1 }]);
  expect(scan(0.8, 11)).toMatchObject([{ isBlocked: true }, { isBlocked: false }]);
  expect(scan(2.5, 12)[0]).toMatchObject({ clearM: 1, isBlocked: false });
});
