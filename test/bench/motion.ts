// Accuracy, speed and obstacle avoidance against the simulator's ground truth. It runs in simulated time, so its
// figures are the same on every machine.
import type { BaseTraits } from "@robot-control/sim";
import { degrees } from "../../services/motion/src/failure.ts";
import { accuracySweep, allowedTimeS, clutterSweep } from "../../services/motion/src/testing/sweeps.ts";

const MOVES = 1000;
const GAP_M = 0.1;

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
const share = (flags: boolean[]): string => `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}%`;

const BASES: Record<string, Partial<BaseTraits>> = {
  "100 ms lag, exact odometry": { odometryNoise: 0 },
  "odometry noise 0.2%": { odometryNoise: 0.002 },
  "odometry noise 1%": { odometryNoise: 0.01 },
  "no lag": { odometryNoise: 0, commandLagS: 0, inertiaS: 0.01 },
  "250 ms lag, heavy": { odometryNoise: 0, commandLagS: 0.25, inertiaS: 0.15 },
  "15% slow": { odometryNoise: 0, gain: 0.85 },
  "15% fast": { odometryNoise: 0, gain: 1.15 },
  "dead band twice the setting": { odometryNoise: 0, deadBandMS: 0.06, deadBandRadS: 0.3 },
};

const rows = Object.entries(BASES).map(([name, traits]) => {
  const trials = accuracySweep(MOVES, traits);
  const [millimetres, angles] = [trials.map((it) => it.errorM * 1000), trials.map((it) => degrees(it.errorRad))];
  const spread = (values: number[], decimals: number): string =>
    [0.5, 0.99, 1].map((rank) => percentile(values, rank).toFixed(decimals)).join(" / ");
  const row = {
    failed: trials.filter(({ outcome }) => outcome.failure).length,
    "in 5 mm, 0.5°": share(trials.map((_, index) => millimetres[index]! <= 5 && angles[index]! <= 0.5)),
    "mm p50 / p99 / max": spread(millimetres, 1),
    "° p50 / p99 / max": spread(angles, 2),
    "in time": share(trials.map(({ durationS, plan }) => durationS <= allowedTimeS(plan))),
    "worst time ÷ allowed": Math.max(...trials.map((it) => it.durationS / allowedTimeS(it.plan))).toFixed(2),
  };
  return [name, row] as const;
});
console.log(`${MOVES} moves a row, with odometry at 10 Hz. Allowed time: 1.1 × the shortest possible + 0.5 s.`);
console.table(Object.fromEntries(rows));

const trials = clutterSweep(MOVES);
const clear = trials.filter(({ pathClearanceM }) => pathClearanceM > GAP_M);
console.log(`${MOVES} moves through cluttered rooms:`);
console.table({
  contacts: trials.filter(({ touched }) => touched).length,
  "paths that led into something": trials.filter(({ pathClearanceM }) => pathClearanceM === 0).length,
  blocked: trials.filter(({ wasBlocked }) => wasBlocked).length,
  "paths clear by more than the gap": clear.length,
  "of those, not completed": clear.filter(({ outcome }) => outcome.failure).length,
  "least clearance, mm": Math.round(1000 * Math.min(...trials.map(({ keptClearanceM }) => keptClearanceM))),
});
