import fc from "fast-check";
import { expect, test } from "vitest";
import {
  BODY_FROM_OPTICAL,
  checkedTransform,
  compose,
  fromPlanar,
  IDENTITY,
  interpolate,
  invert,
  isNear,
  rotate,
  rotationFromRpy,
  toPlanar,
  transformPoint,
  type Vec3,
  wrapAngle,
} from "./transform.ts";

const number = (limit: number) => fc.double({ min: -limit, max: limit, noNaN: true });
const vector = fc.tuple(number(10), number(10), number(10));
const transform = fc
  .tuple(vector, number(3), number(3), number(3))
  .map(([translation, ...rpy]) => ({ translation, rotation: rotationFromRpy(...rpy) }));
const close = (values: readonly number[]) => values.map((value) => expect.closeTo(value, 9));

test("composing is applying one after the other, and inverting undoes", () => {
  fc.assert(
    fc.property(transform, transform, vector, (a, b, point) => {
      expect(transformPoint(compose(a, b), point)).toEqual(close(transformPoint(a, transformPoint(b, point))));
      expect(transformPoint(invert(a), transformPoint(a, point))).toEqual(close(point));
    }),
  );
});

test("axes follow ROS: yaw turns left, pitch looks down, and an optical frame looks along its z", () => {
  const ahead: Vec3 = [1, 0, 0];
  expect(rotate(rotationFromRpy(0, 0, Math.PI / 2), ahead)).toEqual(close([0, 1, 0]));
  expect(rotate(rotationFromRpy(0, Math.PI / 6, Math.PI / 2), ahead)).toEqual(close([0, Math.sqrt(3) / 2, -0.5]));
  expect(transformPoint(BODY_FROM_OPTICAL, [1, 2, 3])).toEqual(close([3, -1, -2]));
});

test("a planar pose survives the round trip, with its yaw wrapped", () => {
  fc.assert(
    fc.property(number(10), number(10), number(20), (x, y, yaw) => {
      const pose = toPlanar(fromPlanar({ x, y, yaw }));
      expect([pose.x, pose.y, wrapAngle(pose.yaw - yaw)]).toEqual(close([x, y, 0]));
    }),
  );
});

test("interpolation takes the short way across a half turn", () => {
  const half = interpolate(fromPlanar({ x: 0, y: 0, yaw: 3 }), fromPlanar({ x: 2, y: 0, yaw: -3 }), 0.5);
  expect(isNear(half, fromPlanar({ x: 1, y: 0, yaw: Math.PI }), 1e-9, 1e-6)).toBe(true);
  expect(isNear(half, fromPlanar({ x: 1, y: 0, yaw: 3.1 }), 1e-9, 0.01)).toBe(false);
});

test("an unset or NaN transform is refused, and a rounded one is normalised", () => {
  expect(checkedTransform([0, 0, 0], [0, 0, 0, 0])).toBeUndefined();
  expect(checkedTransform([Number.NaN, 0, 0], [0, 0, 0, 1])).toBeUndefined();
  expect(checkedTransform([0, 0, 0], [0, 0, 0, 1.01])).toEqual(IDENTITY);
});
