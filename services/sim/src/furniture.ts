import type { PlanarPose } from "@robot-control/geometry";
import { ahead, type Point } from "./base/outline.ts";
import type { Box, Cylinder, Drop, Solid } from "./world.ts";

export const WALL_THICKNESS_M = 0.1;

export const tallBox = (name: string, at: PlanarPose, length: number, width: number, height = 0.9): Box => ({
  name,
  color: [150, 120, 92],
  shape: "box",
  ...at,
  bottomZ: 0,
  length,
  width,
  height,
});

/** Along its centre line. */
export function wall([x1, y1]: Point, [x2, y2]: Point, name = "wall"): Box {
  const middle = { x: (x1 + x2) / 2, y: (y1 + y2) / 2, yaw: Math.atan2(y2 - y1, x2 - x1) };
  return { ...tallBox(name, middle, Math.hypot(x2 - x1, y2 - y1), WALL_THICKNESS_M, 2.4), color: [214, 210, 202] };
}

/** A wall with open doors, each given by how far its middle is from the wall's start. */
export function wallWithDoors(from: Point, to: Point, doors: readonly { atM: number; widthM: number }[]): Box[] {
  const lengthM = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const at = (metres: number): Point => [
    from[0] + ((to[0] - from[0]) * metres) / lengthM,
    from[1] + ((to[1] - from[1]) * metres) / lengthM,
  ];
  const jambs = doors.flatMap(({ atM, widthM }) => [atM - widthM / 2, atM + widthM / 2]).sort((a, b) => a - b);
  const ends = [0, ...jambs, lengthM];
  return ends.flatMap((end, index) => (index % 2 && end > ends[index - 1]! ? wall(at(ends[index - 1]!), at(end)) : []));
}

export const post = (name: string, [x, y]: Point, radius: number, height: number): Cylinder => ({
  name,
  color: [90, 110, 140],
  shape: "cylinder",
  x,
  y,
  bottomZ: 0,
  radius,
  height,
});

const LEG_RADIUS_M = 0.02;

/** The top, and then four legs. The default lidar passes under the top, and the default body does not. */
export function lowTable(at: PlanarPose, length: number, width: number, undersideZ = 0.18): Solid[] {
  const legs = [-1, 1].flatMap((along) =>
    [-1, 1].map((across) => {
      const { x, y } = ahead(at, along * (length / 2 - 2 * LEG_RADIUS_M), across * (width / 2 - 2 * LEG_RADIUS_M));
      return post("table leg", [x, y], LEG_RADIUS_M, undersideZ);
    }),
  );
  return [{ ...tallBox("table top", at, length, width, 0.03), bottomZ: undersideZ, texture: "wood" }, ...legs];
}

/** Under the default lidar's plane. */
export const lowBox = (at: PlanarPose, length: number, width: number, height = 0.07): Box => ({
  ...tallBox("low box", at, length, width, height),
  color: [60, 130, 140],
});

/** It goes down the way that `at` faces. */
export const stair = (at: PlanarPose, length: number, width: number): Drop => ({
  ...at,
  length,
  width,
  depthM: 0.18,
  treadM: 0.27,
});
