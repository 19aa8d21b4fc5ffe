import { SimulatedBase } from "@robot-control/sim";
import { expect, it } from "vitest";
import { CommandLog, INERTIAS_S } from "./command-log.ts";
import { ResponseFit } from "./response-fit.ts";

it("integrates commands, and lags them as worked out by hand", () => {
  const log = new CommandLog();
  log.add(1, 0.2);
  log.add(3, 0);
  expect([log.totalAt(0), log.totalAt(2), log.totalAt(9)]).toEqual([0, 0.2, 0.4]);
  const lag = { delayS: 0.1, inertia: INERTIAS_S.indexOf(0.05) };
  expect(log.travelAt(1.1, lag)).toBeCloseTo(0, 9);
  expect(log.travelAt(1.15, lag)).toBeCloseTo((0.2 * 0.05) / Math.E, 9);
  expect(log.travelAt(2.5, lag)).toBeCloseTo(0.2 * (1.5 - 0.15), 9);
  expect(log.travelAt(9, lag)).toBeCloseTo(0.4, 9);
});

it.each([
  [0, 0.02, 1],
  [0.1, 0.06, 0.9],
  [0.3, 0.15, 1.15],
])("learns a delay of %d s, a time constant of %d s and a gain of %d", (commandLagS, inertiaS, gain) => {
  const base = new SimulatedBase({ commandLagS, inertiaS, gain, veerRadPerM: 0 });
  const log = new CommandLog();
  const fit = new ResponseFit(log, 0.0003, 0);
  log.add(0, 0.1);
  base.command({ x: 0.1, y: 0, yaw: 0 });
  for (let timeS = 0.1; timeS < 1.5; timeS += 0.1) {
    const before = base.pose.x;
    base.advanceTo(timeS);
    fit.add(timeS, base.pose.x - before);
  }
  expect(Math.abs(fit.best.delayS + INERTIAS_S[fit.best.inertia] - commandLagS - inertiaS)).toBeLessThan(0.02);
  expect(fit.best.gain).toBeCloseTo(gain, 1);
});
