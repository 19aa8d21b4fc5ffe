// The time from each event until the base receives zero velocity: real ROS 2, real processes and default settings.
// Then a few whole moves, as an MCP client sees them, and the idle CPU.
// Arguments: the number of rounds, and a word of the events to run.
import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { driveInto, FAULTS, restore, type Stopped } from "../motion/faults.ts";
import { Stack } from "../motion/stack.ts";
import { nextDomainId } from "../support/ros-domain.ts";

if (!process.env.ROBOT_TEST_ISOLATED || !process.env.AMENT_PREFIX_PATH) {
  throw new Error("This needs ROS 2 in a network namespace. Run scripts/install-ros, and then npm run bench -- stop.");
}
const rounds = Number(process.argv[2] ?? 10);
const faults = FAULTS.filter(({ name }) => name.includes(process.argv[3] ?? ""));

async function timeStops(stack: Stack): Promise<void> {
  const stops = new Map(faults.map((fault) => [fault, [] as Stopped[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [fault, runs] of stops) {
      await restore(stack);
      runs.push(await driveInto(fault, stack));
    }
  }
  const rows = [...stops].map(([{ name, told }, runs]) => {
    const times = runs.map(({ latencyS }) => Math.round(latencyS * 1000)).sort((a, b) => a - b);
    const errors = runs.map(({ result, endedAtM }) => Math.abs((result?.achieved.distance_m ?? 0) - endedAtM));
    const row = {
      "median ms": times[Math.floor(times.length / 2)],
      "max ms": times.at(-1),
      "told the cause": told ? runs.filter(({ result }) => result?.code === told.code).length : "",
      "max error of achieved, mm": told ? Math.round(1000 * Math.max(...errors)) : "",
    };
    return [name, row] as const;
  });
  console.table(Object.fromEntries(rows));
}

async function timeMoves(stack: Stack): Promise<void> {
  await restore(stack);
  const { call } = await stack.connect();
  const rows = [];
  // With the shortest time that the default limits allow.
  const moves = [
    [{ direction: "backward", distance: 0.02 }, 0.4],
    [{ direction: "backward", distance: 0.5 }, 2.9],
    [{ direction: "turn_left", angle: 1 }, 0.187],
    [{ direction: "turn_right", angle: 90 }, 2.071],
  ] as const;
  for (const [move, shortestS] of moves) {
    let [worstS, worstError] = [0, 0];
    for (let round = 0; round < rounds; round++) {
      const [from, startMs] = [await stack.robot.order(), performance.now()];
      await call("Move", move);
      worstS = Math.max(worstS, (performance.now() - startMs) / 1000);
      const to = await stack.robot.order();
      const error =
        "angle" in move
          ? (Math.abs(to.yaw - from.yaw) * 180) / Math.PI - move.angle
          : 1000 * (Math.hypot(to.x - from.x, to.y - from.y) - move.distance);
      worstError = Math.max(worstError, Math.abs(error));
    }
    const allowedS = (1.1 * shortestS + 0.5).toFixed(2);
    rows.push({
      move: Object.values(move).join(" "),
      "max s": worstS.toFixed(2),
      "allowed s": allowedS,
      "max error, mm or °": worstError.toFixed(2),
    });
  }
  console.table(rows);
}

async function measureIdle(stack: Stack): Promise<void> {
  const parts = ["motion", "watchdog"] as const;
  const cpuTicks = (pid: number): number => {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ");
    return Number(fields[11]) + Number(fields[12]);
  };
  // The sensors stay subscribed for ten seconds after a move.
  await sleep(15_000);
  const before = parts.map((part) => cpuTicks(stack.pidOf(part)));
  await sleep(20_000);
  const percents = parts.map((part, index) => `${part} ${(cpuTicks(stack.pidOf(part)) - before[index]!) / 20}%`);
  console.log(`Idle, of one core: ${percents.join(", ")}.`);
}

const stack = await Stack.create(nextDomainId());
try {
  await stack.startRobot();
  await timeStops(stack);
  await timeMoves(stack);
  await measureIdle(stack);
  console.log(`${rounds} rounds. Load average: ${loadavg()[1]?.toFixed(1)}.`);
} finally {
  await stack.close();
}
