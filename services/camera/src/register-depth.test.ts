import { IDENTITY, resizeCamera } from "@robot-control/geometry";
import { expect, test } from "vitest";
import { registerDepth } from "./register-depth.ts";

const camera = { width: 40, height: 10, fx: 100, fy: 100, cx: 19.5, cy: 4.5, distortion: [] };
/** A wall at 2 m, with a post at 1 m in columns 10 to 19. */
const values = Uint16Array.from({ length: 400 }, (_, index) => (index % 40 >= 10 && index % 40 < 20 ? 1000 : 2000));
const depth = { camera, values, scaleM: 0.001 };

test("a near thing shifts further than the wall, hides it, and leaves a hole where it stood", () => {
  const row = registerDepth(depth, camera, { ...IDENTITY, translation: [0.04, 0, 0] }).values.subarray(200, 240);
  const runs = [
    [0, 2],
    [2000, 10],
    [0, 2],
    [1000, 10],
    [2000, 16],
  ];
  expect([...row]).toEqual(runs.flatMap(([value, count]) => Array(count).fill(value)));
});

test("scaling up leaves no cracks, and blends no two surfaces", () => {
  expect(new Set(registerDepth(depth, resizeCamera(camera, 120, 30), IDENTITY).values)).toEqual(new Set([1000, 2000]));
});

test("registered depth is passed on as it is", () => {
  expect(registerDepth(depth, { ...camera }, IDENTITY).values).toBe(values);
});
