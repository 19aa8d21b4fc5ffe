import { describe, expect, it } from "vitest";
import { degrees } from "../failure.ts";
import { faultSweep, quirkSweep } from "../testing/fault-sweep.ts";
import { accuracySweep, allowedTimeS, clutterSweep } from "../testing/sweeps.ts";

const isExact = ({ errorM, errorRad }) => errorM <= 0.005 && degrees(errorRad) <= 0.5;
const shareOf = (trials, isGood) => trials.filter(isGood).length / trials.length;

describe("250 seeded moves, with 100 ms of lag, a dead band and exact odometry at 10 Hz", () => {
  const trials = accuracySweep(250, { commandLagS: 0.1, odometryNoise: 0 });

  it("end within 5 mm and 0.5°, 99 times in 100", () => {
    expect(trials.filter(({ outcome }) => outcome.failure)).toEqual([]);
    expect(shareOf(trials, isExact)).toBeGreaterThanOrEqual(0.99);
  });

  it("take at most 1.1 times the shortest time, plus 0.5 s", () => {
    expect(Math.max(...trials.map(({ durationS, plan }) => durationS - allowedTimeS(plan)))).toBeLessThanOrEqual(0);
  });

  it("keep to the limits of speed and acceleration, but for the step across the dead band", () => {
    for (const { plan, commands } of trials) {
      const speeds = commands.map((command) => Math.abs(command[plan.axis]));
      const excesses = speeds.slice(1).map((speed, index) => {
        const change = Math.abs(Math.max(speed, plan.minSpeed) - Math.max(speeds[index], plan.minSpeed));
        return change / (plan.acceleration * (commands[index + 1].timeS - commands[index].timeS));
      });
      expect(Math.max(...speeds)).toBeLessThanOrEqual(plan.maxSpeed);
      expect(Math.max(...excesses)).toBeLessThan(1.01);
    }
  });
});

it.each([
  ["250 ms of lag and much inertia", { commandLagS: 0.25, inertiaS: 0.15 }],
  ["no lag", { commandLagS: 0, inertiaS: 0.01 }],
  ["15% less speed than commanded", { gain: 0.85 }],
  ["15% more speed than commanded", { gain: 1.15 }],
  ["a dead band twice the setting", { deadBandMS: 0.06, deadBandRadS: 0.3 }],
])("stays exact on a base with %s", (_, traits) => {
  const trials = accuracySweep(40, { odometryNoise: 0, ...traits });
  expect(trials.filter(({ outcome }) => outcome.failure)).toEqual([]);
  expect(shareOf(trials, isExact)).toBeGreaterThanOrEqual(0.95);
});

it("touches nothing in 500 moves through cluttered rooms, and completes each whose path is clear by the gap", () => {
  const trials = clutterSweep(500);
  const clear = trials.filter(({ pathClearanceM }) => pathClearanceM > 0.1);
  expect(trials.filter(({ touched }) => touched).length).toBe(0);
  expect(clear.filter(({ outcome }) => outcome.failure).map(({ outcome }) => outcome)).toEqual([]);
  expect(clear.length).toBeGreaterThan(150);
  expect(trials.filter(({ pathClearanceM }) => pathClearanceM === 0).length).toBeGreaterThan(75);
}, 180_000);

it("touches nothing that a sound scan showed, and nothing unawares, in 200 moves with faulty sensors", () => {
  const trials = faultSweep(200);
  expect(
    trials
      .filter(({ touched, wasShown, outcome }) => wasShown || (touched && !outcome.unguarded))
      .map(({ seed }) => seed),
  ).toEqual([]);
  expect(trials.filter(({ pathClearanceM }) => pathClearanceM === 0).length).toBeGreaterThan(60);
}, 180_000);

it("completes each clear path, guarded, in 150 moves with sound sensors that have quirks", () => {
  const trials = quirkSweep(150);
  const bad = trials.filter(
    ({ touched, outcome, pathClearanceM }) => touched || outcome.unguarded || (pathClearanceM > 0.1 && outcome.failure),
  );
  expect(bad.map(({ seed, names }) => [seed, names])).toEqual([]);
}, 180_000);
