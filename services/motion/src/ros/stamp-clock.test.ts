import { expect, it } from "vitest";
import { StampClock } from "./stamp-clock.ts";

it("takes the jitter out of arrivals, whatever the sensor's clock says", () => {
  const clock = new StampClock(false);
  expect(clock.measuredAtS(5000, 1)).toBe(1);
  expect(clock.measuredAtS(5000.1, 1.18)).toBeCloseTo(1.105, 5);
  expect(clock.measuredAtS(5000.2, 1.2)).toBeCloseTo(1.2, 5);
  expect(clock.ourTimeS(5000.15)).toBeCloseTo(1.15, 5);
});

it("does not take a queued or a repeated message for a fresh one", () => {
  const clock = new StampClock(false);
  clock.measuredAtS(10, 1);
  expect(clock.measuredAtS(10, 1.1)).toBeUndefined();
  expect(clock.measuredAtS(9.9, 1.2)).toBeUndefined();
  expect(clock.measuredAtS(10.1, 4)).toBeLessThan(1.11);
});

it("goes by arrival without stamps, after a clock's reset, and in simulated time", () => {
  const clock = new StampClock(false);
  expect([clock.measuredAtS(0, 1), clock.measuredAtS(0, 2), clock.measuredAtS(90, 3), clock.measuredAtS(1, 4)]).toEqual(
    [1, 2, 3, 4],
  );
  const slow = new StampClock(true);
  expect([slow.measuredAtS(1, 10), slow.measuredAtS(1.5, 12), slow.measuredAtS(1.5, 13)]).toEqual([10, 12, undefined]);
});
