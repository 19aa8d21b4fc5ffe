import { BODY_FROM_OPTICAL, compose, fromPlanar, rotationFromRpy } from "@robot-control/geometry";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { earliestCaptureMs } from "./freshness.ts";
import { asOptical } from "./mount.ts";
import { PoseHistory } from "./pose-history.ts";

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

test("a frame is never taken for newer than it is, whether it is late, on another clock, or both", () => {
  const offset = fc.oneof(fc.constant(0), between(-1000, -0.3), between(1.6, 1000));
  fc.assert(
    fc.property(between(0, 1.5), offset, (delayS, offsetS) => {
      const timing = { stampS: offsetS, arrivedAtMs: 1000 * delayS, lagS: delayS - offsetS };
      expect(earliestCaptureMs(timing, 1.5)).toBeLessThanOrEqual(1e-9);
    }),
  );
  expect(earliestCaptureMs({ stampS: 0, arrivedAtMs: 40, lagS: 0.04 }, 1.5)).toBe(0);
});

/** Three seconds of an arm's transform at 10 Hz, with both clocks starting from zero. */
function armHistory(xAt: (timeS: number) => number) {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const history = new PoseHistory(() => performance.now() / 1000, 1.5);
  for (let step = 0; step <= 30; step++, vi.advanceTimersByTime(100)) {
    history.add("base", "eye", fromPlanar({ x: xAt(step / 10), y: 0, yaw: 0 }), step / 10);
  }
  return (stampS: number) => history.at("base", "eye", { stampS, arrivedAtMs: 2950, lagS: 2.95 - stampS });
}

test("a late image gets the transform of its stamp", () => {
  expect(armHistory((timeS) => timeS)(1.95).transform?.translation[0]).toBeCloseTo(1.95);
});

test("an image on another clock gets a transform only if that stood still for the longest delay", () => {
  expect(armHistory((timeS) => Math.min(timeS, 1))(-116).transform?.translation[0]).toBe(1);
  expect(armHistory((timeS) => Math.min(timeS, 2))(-116).transform).toBeUndefined();
  expect(armHistory((timeS) => timeS)(0.5).transform).toBeUndefined();
});

test("a body frame is turned into an optical one, and an optical one is left alone under any name", () => {
  fc.assert(
    fc.property(between(-0.3, 1.4), between(-3, 3), (pitch, yaw) => {
      const body = { translation: [0, 0, 1] as const, rotation: rotationFromRpy(0, pitch, yaw) };
      const optical = compose(body, BODY_FROM_OPTICAL);
      expect([asOptical("camera", body), asOptical("camera", optical)]).toEqual([optical, optical]);
    }),
  );
});
