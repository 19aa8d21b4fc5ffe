import fc from "fast-check";
import { expect, test } from "vitest";
import { distanceTransform } from "./distance-transform.ts";

test("it agrees with measuring to every blocked cell", () => {
  const side = 12;
  fc.assert(
    fc.property(fc.array(fc.nat(side * side - 1), { minLength: 1, maxLength: 30 }), (blocked) => {
      const isSet = Uint8Array.from({ length: side * side }, (_, cell) => Number(!blocked.includes(cell)));
      const apart = (a: number, b: number) =>
        Math.hypot((a % side) - (b % side), Math.floor(a / side) - Math.floor(b / side));
      const measured = [...isSet.keys()].map((cell) =>
        expect.closeTo(Math.min(...blocked.map((other) => apart(cell, other))), 4),
      );
      expect([...distanceTransform(isSet, side)]).toEqual(measured);
    }),
  );
});
