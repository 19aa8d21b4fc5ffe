import { type Camera, gaussian, seededRandom, unproject } from "@robot-control/geometry";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildCloud, type Cloud } from "./cloud.ts";
import { connectedGroups } from "./grid.ts";
import { Outline } from "./outline.ts";
import { findPlane, findPlanes, fitPlane, heightOfCell } from "./planes.ts";

const camera: Camera = { width: 160, height: 120, fx: 130, fy: 130, cx: 79.5, cy: 59.5, distortion: [] };
const WALL_M = 1;

/** A level camera `heightM` over a floor, facing a wall that fills most of the picture. In its frame, y points down. */
function room(heightM: number, seed = 1): Cloud {
  const random = seededRandom(seed);
  const values = Uint16Array.from({ length: camera.width * camera.height }, (_, pixel) => {
    const [, down] = unproject(camera, [pixel % camera.width, Math.floor(pixel / camera.width)], 1);
    return 1000 * Math.min(WALL_M, down > 0 ? heightM / down : WALL_M) + 0.5 + 2 * gaussian(random);
  });
  return buildCloud({ camera, values, scaleM: 0.001 });
}

const cellsOf = ({ depthM }: Cloud): number[] => [...depthM.keys()].filter((cell) => depthM[cell]);

test("a level plane is found among noise and a larger wall", () => {
  fc.assert(
    fc.property(fc.double({ min: 0.1, max: 0.25, noNaN: true }), fc.integer(), (heightM, seed) => {
      const cloud = room(heightM, seed);
      const floor = findPlane(cloud, cellsOf(cloud), ({ normal }) => normal[1] < -0.95)!;
      expect(floor.normal[1]).toBeCloseTo(-1, 3);
      expect(floor.offset).toBeCloseTo(-heightM, 2);
    }),
    { numRuns: 20 },
  );
});

test("the large planes come largest first, and face the camera", () => {
  const [wall, floor, ...rest] = findPlanes(room(0.2));
  expect([wall!.normal[2], wall!.offset]).toEqual([expect.closeTo(-1, 3), expect.closeTo(-WALL_M, 2)]);
  expect([floor!.normal[1], floor!.offset]).toEqual([expect.closeTo(-1, 3), expect.closeTo(-0.2, 2)]);
  expect(rest).toEqual([]);
});

test("two points span no plane", () => {
  expect(
    fitPlane(
      [
        [0, 0, 1],
        [1, 0, 1],
      ],
      [0, 0, -1],
    ),
  ).toBeUndefined();
});

test("a plane's cells are one group, whose outline has the size of what is seen", () => {
  const cloud = room(0.2);
  const [wall] = findPlanes(cloud);
  const isOnWall = Uint8Array.from(cloud.depthM, (z, cell) => Number(z > 0 && heightOfCell(wall!, cloud, cell) < 0.01));
  const groups = connectedGroups(cloud, isOnWall, 1);
  expect(groups).toHaveLength(1);
  const outline = Outline.around(cloud, groups[0]!);
  expect(outline.widthAlong(0)).toBeCloseTo(camera.width / camera.fx, 1);
  expect(outline.reachToward(Math.PI / 2)).toBeCloseTo(0.2, 1);
  expect([outline.distanceTo(0, 0) < 0, outline.distanceTo(0, 0.5)]).toEqual([true, expect.closeTo(0.3, 1)]);
});
