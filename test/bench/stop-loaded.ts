// The time from a Stop until the base receives zero velocity, under `up` on real ROS 2 with default settings: idle, and
// while GetBbox and GetPlacePoint run without a pause. The argument is the number of stops for each row.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isDownloaded } from "@robot-control/vision";
import { Stack, until } from "../motion/stack.ts";
import { monotonicS, startTestRobot } from "../motion/test-robot.ts";
import { isSuccess, PLACE } from "../scale/agent.ts";
import { nextDomainId } from "../support/ros-domain.ts";
import { describeMachine, quantile, round } from "./support/figures.ts";
import { CAMERAS } from "./support/rig.ts";

const STOPS = Number(process.argv[2] ?? 200);
const [GOAL_MS, GOAL_TIMES_IDLE] = [50, 3];
/** A camera's driver is a process of its own. In the base's, its rendering would be timed as part of the stop. */
const CAMERA_ALONE = ["--no-cmd-vel", "--no-lidar", "--remap=/odom:=/unused/odom", "--remap=/tf:=/unused/tf"];

if (!process.env.ROBOT_TEST_ISOLATED || !process.env.AMENT_PREFIX_PATH) {
  throw new Error("This needs ROS 2 in a network namespace. Run scripts/install-ros, and start it with npm run bench.");
}
if (!isDownloaded("owlvit-siglip2")) throw new Error("This needs the detector. Run npx robot_control models download.");

async function timeStops(stack: Stack): Promise<number[]> {
  const { robot } = stack;
  const [driver, bystander] = [await stack.connect(), await stack.connect()];
  const timesMs: number[] = [];
  while (timesMs.length < STOPS) {
    const direction = (await robot.order()).x > 0 ? "backward" : "forward";
    robot.commands.length = 0;
    const moving = driver.call("Move", { direction, distance: 0.5 });
    await until("the base is driven", () => robot.commands.some(({ isZero }) => !isZero));
    // So that stops fall anywhere in the control loop's period.
    await sleep(20 * Math.random());
    const sentS = monotonicS();
    await bystander.call("Stop");
    const { code, reason } = await moving;
    if (code !== "cancelled") throw new Error(`The move did not end by its Stop: ${reason}`);
    await until("zero arrives", () => robot.commands.at(-1)!.isZero);
    const zero = robot.commands[robot.commands.findLastIndex(({ isZero }) => !isZero) + 1]!;
    timesMs.push(1000 * (zero.timeS - sentS));
  }
  return timesMs;
}

/** Gives the times, and how the vision calls ended. */
async function timeStopsWhileLooking(stack: Stack): Promise<[number[], string]> {
  const { call } = await stack.connect();
  await until("a point is placed", async () => isSuccess(await call("GetPlacePoint", PLACE)));
  const looker = fork(new URL("support/looker.ts", import.meta.url), [stack.url]);
  try {
    await once(looker, "message");
    const timesMs = await timeStops(stack);
    looker.send("end");
    const [outcomes] = (await once(looker, "message")) as [string[]];
    const counts = [...new Set(outcomes)]
      .sort()
      .map((kind) => `${outcomes.filter((it) => it === kind).length} ${kind}`);
    return [timesMs, counts.join(", ")];
  } finally {
    looker.kill();
  }
}

describeMachine();
const domainId = nextDomainId();
const stack = await Stack.create(domainId, {}, { camera: true });
const camera = startTestRobot(domainId, CAMERA_ALONE);
try {
  await Promise.all([stack.startRobot(), stack.start("up")]);
  await stack.untilReady();
  const { call } = await stack.connect();
  await until("the detector has loaded", async () => {
    await sleep(200);
    const { vision } = await call("GetStatus");
    return (vision as { detector_state?: string } | undefined)?.detector_state === "ready";
  });
  const runs: Record<string, [number[], string]> = { idle: [await timeStops(stack), "none"] };
  for (const { form } of Object.values(CAMERAS)) {
    await camera.order({ camera: { ...form, rate_hz: 30, noisy: true } });
    runs[`${form.width} × ${form.height}`] = await timeStopsWhileLooking(stack);
  }

  const goalMs = Math.max(GOAL_MS, GOAL_TIMES_IDLE * Math.max(...runs.idle![0]));
  const rows = Object.entries(runs).map(([name, [timesMs, looks]]) => {
    const [median, p95, worst] = [0.5, 0.95, 1].map((share) => round(quantile(timesMs, share)));
    return [name, { median, p95, worst, "meets the goal": worst! <= goalMs, "vision calls": looks }];
  });
  console.log(`Milliseconds from Stop to zero, ${STOPS} times each. The goal for the worst is ${round(goalMs)}.`);
  console.table(Object.fromEntries(rows));
  describeMachine();
} finally {
  await Promise.all([stack.close(), camera.close()]);
}
