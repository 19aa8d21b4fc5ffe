import { compose, fromPlanar, type PlanarPose, toPlanar } from "@robot-control/geometry";
import { expect, it } from "vitest";
import { DEFAULT_LOCALISER, SimulatedLocaliser } from "./localiser.ts";

const [TRUE_POSE, ODOMETRY] = [
  { x: 2, y: 1, yaw: 7 },
  { x: 2.3, y: 0.8, yaw: 7.2 },
];
const joined = (a: PlanarPose, b: PlanarPose) => toPlanar(compose(fromPlanar(a), fromPlanar(b)));
const TRUTH = joined(DEFAULT_LOCALISER.mapFromWorld, TRUE_POSE);
const apart = (a: PlanarPose, b: PlanarPose) => Math.hypot(a.x - b.x, a.y - b.y);
const estimateAt = (localiser: SimulatedLocaliser, timeS: number) =>
  joined(localiser.update(timeS, TRUE_POSE, ODOMETRY)!, ODOMETRY);

it("corrects odometry to near the truth, anew once a period", () => {
  const localiser = new SimulatedLocaliser({ jumpM: 0 });
  const [first, soon, later] = [0, 0.2, 0.25].map((timeS) => estimateAt(localiser, timeS));
  expect(apart(first!, TRUTH)).toBeLessThan(0.01);
  expect(first!.yaw).toBeCloseTo(TRUTH.yaw, 1);
  expect(soon).toEqual(first);
  expect(later).not.toEqual(first);
});

it("jumps by 2 cm now and then, and never wanders off", () => {
  const localiser = new SimulatedLocaliser({ noiseM: 0 });
  const estimates = Array.from({ length: 4000 }, (_, tick) => estimateAt(localiser, tick / 4));
  const jumps = estimates
    .slice(1)
    .map((it, at) => apart(it, estimates[at]!))
    .filter((metres) => metres > 1e-6);
  expect(jumps.length / (1000 / 8)).toBeCloseTo(1, 0);
  expect(jumps.filter((metres) => Math.abs(metres - 0.02) > 1e-6)).toEqual([]);
  expect(Math.max(...estimates.map((it) => apart(it, TRUTH)))).toBeLessThan(0.020001);
});

it("gets lost in silence or in error, and recovers", () => {
  const localiser = new SimulatedLocaliser({ noiseM: 0, jumpM: 0 });
  estimateAt(localiser, 0);
  localiser.getLost();
  expect(localiser.update(1, TRUE_POSE, ODOMETRY)).toBeUndefined();
  localiser.getLost({ x: 1, y: 0, yaw: 0 });
  expect(estimateAt(localiser, 1).x).toBeCloseTo(TRUTH.x + 1);
  localiser.recover();
  expect(apart(estimateAt(localiser, 1), TRUTH)).toBeCloseTo(0);
});
