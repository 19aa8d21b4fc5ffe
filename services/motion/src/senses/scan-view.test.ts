import { fromPlanar, IDENTITY, rotationFromRpy } from "@robot-control/geometry";
import { expect, it } from "vitest";
import { viewOf } from "./scan-view.ts";

const scan = (ranges: number[], angle_increment = Math.PI / 2, angle_min = 0) => ({
  angle_min,
  angle_max: angle_min + (ranges.length - 1) * angle_increment,
  angle_increment,
  range_min: 0.2,
  range_max: 8,
  ranges: Float32Array.from(ranges),
});
const near = (...points: number[][]) => points.map((point) => point.map((value) => expect.closeTo(value, 5)));

it("reads -Infinity as something at the least range, and no other special value as a thing", () => {
  const ranges = [1, -Infinity, Infinity, NaN, 0, 0.1, 9, -1];
  expect(viewOf(scan(ranges), IDENTITY).points).toEqual(near([1, 0], [0, 0.2]));
  expect(viewOf({ ...scan([0, 1]), range_min: 0 }, IDENTITY).points).toEqual(near([0, 1]));
});

it("takes no scan whose angles make no sense", () => {
  for (const broken of [scan([1], NaN), scan([1], 0)]) expect(viewOf(broken, IDENTITY)).toBeUndefined();
});

it("takes a gap with no reading for distance only between walls that run out of range", () => {
  const gapBetween = (edgeM) => viewOf(scan([1, edgeM, NaN, NaN, edgeM, 1], 0.02), IDENTITY).ranges[2];
  expect([gapBetween(7.5), gapBetween(2)]).toEqual([Infinity, NaN]);
});

it("does not take a scan's nearest return for the lidar's least range", () => {
  expect(
    [
      [0.2, 3],
      [2, 3],
    ].map((ranges) => viewOf(scan(ranges), IDENTITY).minRangeM),
  ).toEqual([0, 0.2]);
});

it("follows a lidar that faces backwards, hangs upside down, or sweeps clockwise", () => {
  expect(viewOf(scan([1, 2]), fromPlanar({ x: 0.1, y: 0, yaw: Math.PI })).points).toEqual(near([-0.9, 0], [0.1, -2]));
  const upsideDown = { ...IDENTITY, rotation: rotationFromRpy(Math.PI, 0, 0) };
  expect(viewOf(scan([1, 2]), upsideDown).points).toEqual(near([1, 0], [0, -2]));
  expect(viewOf(scan([1, 2], -Math.PI / 2), IDENTITY).points).toEqual(near([1, 0], [0, -2]));
});

it("averages along a surface, but keeps a thin thing that one beam saw", () => {
  const ranges = viewOf(scan([1, 1, 1.02, 1, 1, 0.5, 1, 1], 0.01), IDENTITY).points.map((point) =>
    Math.hypot(...point),
  );
  expect(ranges[2]).toBeCloseTo(1.004, 4);
  expect(ranges[5]).toBeCloseTo(0.5, 4);
});

it("knows which way a lidar with half a circle looks", () => {
  const view = viewOf(scan(Array(181).fill(1), Math.PI / 180, -Math.PI / 2), fromPlanar({ x: 0, y: 0, yaw: Math.PI }));
  expect(
    [
      [1, 0],
      [-1, 0],
      [0, -1],
    ].map(view.beamTowards),
  ).toEqual([undefined, 90, 180]);
});
