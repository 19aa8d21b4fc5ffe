import { settingsWith } from "@robot-control/config";
import { wrapAngle } from "@robot-control/geometry";
import { beforeAll, describe, expect, it } from "vitest";
import { SimulatedBase } from "../base/base.ts";
import { wallWithDoors } from "../furniture.ts";
import type { Box, World } from "../world.ts";
import { type Feature, ROOM_FEATURES } from "./features.ts";
import { type FurnishedRoom, furnishedRoom } from "./furnished-room.ts";
import { findRoute, isCutOff } from "./reachability.ts";
import { roomRobotOf } from "./room-robot.ts";

const DEFAULT = roomRobotOf(settingsWith().motion);
const named = ({ solids }: World, name: string) => solids.filter((it) => it.name === name);

describe.each([DEFAULT, { ...DEFAULT, drive: "ackermann", offsetM: 0.1 } as const])("rooms for $drive", (robot) => {
  let rooms: FurnishedRoom[];
  beforeAll(() => {
    rooms = Array.from({ length: 40 }, (_, seed) => furnishedRoom(seed, robot));
  });
  const having = (feature: Feature) => rooms.filter(({ features }) => features.includes(feature));
  function gapIn(world: World, pose: FurnishedRoom["start"]): number {
    const base = new SimulatedBase({ ...robot, world, start: pose });
    return Math.min(base.clearanceM(), base.dropClearanceM());
  }

  it("have every feature, one goal in ten out of reach, and are the same for the same seed", () => {
    expect(ROOM_FEATURES.filter((feature) => having(feature).length === 0)).toEqual([]);
    expect(rooms.filter(({ reachable }) => !reachable)).toHaveLength(4);
    expect(JSON.stringify(furnishedRoom(2, robot))).toBe(JSON.stringify(rooms[2]));
  });

  it("start with the gap all round, and far from what the lidar misses", () => {
    for (const { world, start } of rooms) {
      expect(gapIn(world, start)).toBeGreaterThan(robot.gapM);
      const solids = [...named(world, "table top"), ...named(world, "low box")];
      const room = { minX: -9, maxX: 9, minY: -9, maxY: 9 };
      expect(gapIn({ ...world, room, solids }, start)).toBeGreaterThan(0.5);
    }
  });

  it("prove a goal with a route that the drive can follow, and that keeps the gap", () => {
    for (const { world, goal, route = [], reachable } of rooms.filter((it) => it.reachable)) {
      const end = route.at(-1)!;
      expect(reachable && Math.hypot(end.x - goal.x, end.y - goal.y, wrapAngle(end.yaw - goal.yaw))).toBeCloseTo(0, 6);
      expect(Math.min(...route.map((pose) => gapIn(world, pose)))).toBeGreaterThanOrEqual(robot.gapM);
      const isDrivable = route.slice(1).every((to, at) => {
        const from = route[at]!;
        const [dx, dy, turn] = [to.x - from.x, to.y - from.y, to.yaw - from.yaw];
        const slide = dy * Math.cos(from.yaw + turn / 2) - dx * Math.sin(from.yaw + turn / 2);
        const radiusM = robot.drive === "ackermann" ? robot.minTurnRadiusM : 0;
        return Math.abs(slide) < 1e-6 && Math.abs(turn) * radiusM <= 1.01 * Math.hypot(dx, dy) + 1e-9;
      });
      expect(isDrivable).toBe(true);
    }
  });

  it("have a narrow door with 15 cm to spare", () => {
    for (const { world } of having("narrow door")) {
      const across = (named(world, "wall") as Box[]).filter(({ yaw }) => yaw === Math.PI / 2);
      const doors = across.slice(1).map((it, at) => it.y - it.length / 2 - across[at]!.y - across[at]!.length / 2);
      expect(Math.min(...doors)).toBeCloseTo(0.24 + 0.2 + 0.15);
    }
  });

  it("shut a door ahead of the robot, and open it for the next trip", () => {
    for (const { worldAt, start, goal, world } of having("shutting door")) {
      const wallX = (named(world, "wall") as Box[]).find(({ yaw }) => yaw === Math.PI / 2)!.x;
      const x = wallX + 0.7 * Math.sign(start.x - wallX);
      const later = Array.from({ length: 50 }, (_, at) => worldAt(at, { x, y: at / 10 - 2.5, yaw: 0 })).at(-1)!;
      expect(named(later, "door")).toHaveLength(1);
      expect(isCutOff(later, robot, start, goal)).toBe(false);
      expect(named(worldAt(0, start), "door")).toEqual([]);
    }
  });

  it("have a person who gets in the way, never steps at the robot, and lets it by in the end", () => {
    let holdUps = 0;
    for (const { worldAt, route = [], start } of having("person")) {
      const gapTo = (world: World, pose: typeof start) => gapIn({ ...world, solids: named(world, "person") }, pose);
      const first = named(worldAt(0, start), "person")[0]!;
      let [at, world] = [0, worldAt(0, start)];
      for (let tick = 1; tick < 600 && at < route.length - 1; tick++) {
        const [before, was] = [gapTo(world, route[at]!), named(world, "person")[0]!];
        world = worldAt(tick / 10, route[at]!);
        const person = named(world, "person")[0]!;
        expect(gapTo(world, route[at]!)).toBeGreaterThanOrEqual(Math.min(before, 0.25));
        expect(Math.hypot(person.x - was.x, person.y - was.y)).toBeLessThanOrEqual(0.1);
        if (gapTo(world, route[at + 1]!) < robot.gapM) holdUps++;
        else if (tick % 5 === 0) at++;
      }
      expect(at).toBe(route.length - 1);
      expect(named(world, "person")[0]).not.toBe(first);
    }
    expect(holdUps).toBeGreaterThan(0);
  });

  it("were mapped with their walls and most of their furniture", () => {
    for (const { world, mapped } of rooms) {
      const tall = (it: World) => ["cabinet", "stool", "bin"].flatMap((name) => named(it, name)).length;
      expect(named(mapped, "wall")).toEqual(named(world, "wall"));
      expect(tall(mapped)).toBeLessThan(tall(world));
      expect(tall(mapped)).toBeGreaterThan(tall(world) / 2);
      expect(named(mapped, "person")).toEqual([]);
    }
  });
});

it("calls a goal neither reachable nor cut off behind a door that fits the body but not its gap", () => {
  const verdict = (widthM: number) => {
    const solids = wallWithDoors([0, -1], [0, 1], [{ atM: 1, widthM }]);
    const world = { room: { minX: -2, maxX: 2, minY: -1, maxY: 1 }, solids };
    const trip = [world, DEFAULT, { x: -1, y: 0.3, yaw: 2 }, { x: 1, y: 0, yaw: 1 }] as const;
    return { hasRoute: Boolean(findRoute(...trip)), isCutOff: isCutOff(...trip) };
  };
  expect(verdict(0.16)).toEqual({ hasRoute: false, isCutOff: true });
  for (const widthM of [0.245, 0.43]) expect(verdict(widthM)).toEqual({ hasRoute: false, isCutOff: false });
  expect(verdict(0.59)).toEqual({ hasRoute: true, isCutOff: false });
});
