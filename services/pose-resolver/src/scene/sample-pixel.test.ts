import { gaussian, seededRandom } from "@robot-control/geometry";
import fc from "fast-check";
import { expect, test } from "vitest";
import { samplePixel } from "./sample-pixel.ts";

const camera = { width: 60, height: 60, fx: 500, fy: 500, cx: 30, cy: 30, distortion: [] };

function depthOf(metresAt: (column: number, row: number) => number, seed = 1) {
  const random = seededRandom(seed);
  const values = Uint16Array.from({ length: 3600 }, (_, index) => {
    const metres = metresAt(index % 60, Math.floor(index / 60));
    return metres && Math.round(1000 * metres + gaussian(random));
  });
  return { camera, values, scaleM: 0.001 };
}
const isInHole = (column: number, row: number) => Math.hypot(column - 30, row - 30) < 4;

test("beside an edge, the point lies on the pixel's own surface, never between the two", () => {
  const step = fc.oneof(
    fc.double({ min: 0.02, max: 1, noNaN: true }),
    fc.double({ min: -0.3, max: -0.02, noNaN: true }),
  );
  fc.assert(
    fc.property(fc.integer({ min: 22, max: 38 }), step, fc.integer(), (edge, stepM, seed) => {
      const metresAt = (column: number, row: number) => 0.6 + 0.002 * (row - 30) + (column >= edge ? stepM : 0);
      expect(Math.abs(samplePixel(depthOf(metresAt, seed), [30, 30], 10)[2] - metresAt(30, 30))).toBeLessThan(0.002);
    }),
  );
});

test("a hole on a slope takes the slope's depth there, and one on an edge has none", () => {
  const slope = depthOf((column, row) => (isInHole(column, row) || row > 32 ? 0 : 0.6 + 0.002 * (row - 30)));
  expect(Math.abs(samplePixel(slope, [30, 30], 10)[2] - 0.6)).toBeLessThan(0.001);
  const edge = depthOf((column, row) => (isInHole(column, row) ? 0 : column < 30 ? 0.6 : 0.9));
  expect(() => samplePixel(edge, [30, 30], 10)).toThrow("more than one surface");
  expect(() => samplePixel(slope, [30, 50], 10)).toThrow("hardly any within 10 pixels");
});

test("a pixel outside the picture and a huge radius are refused", () => {
  expect(() =>
    samplePixel(
      depthOf(() => 1),
      [60, 0],
      10,
    ),
  ).toThrow("outside the 60×60 picture");
  expect(() =>
    samplePixel(
      depthOf(() => 1),
      [0, 0],
      1e9,
    ),
  ).toThrow("0 to 100");
});
