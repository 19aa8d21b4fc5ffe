// The guard against sensors that lie, and against sound ones with quirks, in simulated time.
// Arguments: the number of moves in each sweep, and the first seed.
import { FailureCode } from "@robot-control/contracts/common";
import { type FaultTrial, faultSweep, quirkSweep } from "../../services/motion/src/testing/fault-sweep.ts";

const [count = 2000, firstSeed = 0] = process.argv.slice(2).map(Number);
const GAP_M = 0.1;

function report(
  title: string,
  trials: FaultTrial[],
  rows: Record<string, (trial: FaultTrial) => unknown>,
  listed: string[],
): void {
  console.log(`${trials.length} ${title}`);
  console.table(Object.fromEntries(Object.entries(rows).map(([name, test]) => [name, trials.filter(test).length])));
  for (const name of listed) {
    for (const { seed, names, plan, outcome, durationS } of trials.filter(rows[name]!)) {
      const end = `${FailureCode[outcome.failure?.code ?? 0]} after ${durationS.toFixed(1)} s`;
      console.log(
        `${name}: seed ${seed}, ${names.join(" + ")}, along ${plan.axis}, ${end}. ${outcome.failure?.reason.slice(0, 60) ?? ""}`,
      );
    }
  }
}

report(
  "moves with one or two faults",
  faultSweep(count, firstSeed),
  {
    "paths that led into something": ({ pathClearanceM }) => pathClearanceM === 0,
    contacts: ({ touched }) => touched,
    "contacts not called unguarded": ({ touched, outcome }) => touched && !outcome.unguarded,
    "contacts with what a sound scan showed": ({ wasShown }) => wasShown,
  },
  ["contacts not called unguarded", "contacts with what a sound scan showed"],
);
const isClear = ({ pathClearanceM }: FaultTrial): boolean => pathClearanceM > GAP_M;
report(
  "moves with sound sensors",
  quirkSweep(count, firstSeed),
  {
    contacts: ({ touched }) => touched,
    "paths clear by the gap": isClear,
    "of those, refused or cut short": (trial) => isClear(trial) && trial.outcome.failure,
    "called unguarded": ({ outcome }) => outcome.unguarded,
  },
  ["contacts", "of those, refused or cut short", "called unguarded"],
);
