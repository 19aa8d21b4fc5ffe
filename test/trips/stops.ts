import { beforeAll, describe, expect, it } from "vitest";
import { broken, driveInto, FAULTS, type Fault, signalled } from "../motion/faults.ts";
import { type Stack, until } from "../motion/stack.ts";
import { describeOnRos } from "../support/needs.ts";
import { lengthOf, onMap, type TripStack, useTripStack } from "./trip-stack.ts";

type Driver = "builtin" | "nav2";

/** The guard remembers a wall that vanishes where the lidar has a dead beam, and the next case would meet it. */
const restartMotion = (stack: Stack) => stack.end("motion");

/** Where a trip differs from a single move. */
const CHANGES: Record<Driver, Record<string, Partial<Fault>>> = {
  // The wall closes the room, so no other way is found.
  builtin: { "an obstacle": { told: { code: "no_route", words: "" }, mend: restartMotion } },
  nav2: {
    "an obstacle": { mend: restartMotion },
    "a stall": { told: { code: "stalled", words: "no progress" } },
  },
};

const STALE_SCAN = { code: "stale_scan", words: "/scan" };
const TRIP_FAULTS: Fault[] = [
  { name: "late scans", told: STALE_SCAN, ...broken({ scan_delay_s: 5 }) },
  { name: "empty scans", told: STALE_SCAN, ...broken({ scan_empty: true }) },
  { name: "a scan that stands still", told: STALE_SCAN, ...broken({ scan_stands: true }) },
  {
    name: "odometry that stands still",
    told: { code: "stale_odometry", words: "stood still" },
    estimateWithinM: 0.3,
    ...broken({ odometry_stands: true }),
  },
  {
    name: "lost localisation",
    told: { code: "not_localised", words: "localiser" },
    ...broken({ localiser_silent: true }),
  },
  { name: "SIGKILL to skills", told: { code: "unavailable", words: "skills" }, ...signalled("skills", "SIGKILL") },
  { name: "SIGKILL to world", told: { code: "unavailable", words: "world" }, ...signalled("world", "SIGKILL") },
  {
    name: "SIGTERM to the watchdog",
    told: { code: "timeout", words: "watchdog" },
    ...signalled("watchdog", "SIGTERM"),
  },
  {
    name: "the next start, if motion and the watchdog died together",
    async cause({ stack }) {
      for (const part of ["watchdog", "motion"] as const) stack.signal(part, "SIGKILL");
      await Promise.all([stack.ended("watchdog"), stack.ended("motion")]);
      await stack.start("motion");
    },
  },
];

const FROZEN_SKILLS: Fault = {
  name: "SIGSTOP to skills",
  cause: ({ stack }) => stack.signal("skills", "SIGSTOP"),
  mend: (stack) => stack.signal("skills", "SIGCONT"),
};

/** The far end of the long room. The faults that are tied to a direction come while that is still ahead. */
async function farEnd({ stack }: TripStack): Promise<number> {
  const { x, yaw } = await stack.robot.order();
  return x < (Math.cos(yaw) > 0 ? 5 : 2.5) ? 7.5 : 0;
}

async function expectStopped(trips: TripStack, driver: Driver, fault: Fault): Promise<void> {
  const [{ x: startX }, goalX] = [await trips.stack.robot.order(), await farEnd(trips)];
  const { restedAtM, endedAtM, result } = await driveInto(fault, trips.stack, ["GoTo", onMap(goalX, 0)]);
  expect(restedAtM).toBeLessThan(Math.abs(goalX - startX) - 0.5);
  expect(Math.abs(endedAtM - restedAtM)).toBeLessThan(0.01);
  if (driver === "nav2") expect((await trips.nav2.order()).has_goal).toBe(false);
  const { told } = fault;
  if (!told) return;
  expect(result).toMatchObject({ code: told.code, reason: expect.stringContaining(told.words) });
  expect(result.reason).toContain("Do not go on with your plan");
  if (fault.name === "SIGKILL to skills") return;
  expect(result.driver).toBe(driver);
  const { trail } = await trips.stack.robot.order({ trail: true });
  // Without odometry or motion, the base rolls on unmeasured for as long as these tests' patient timeouts allow.
  const isMeasured = !fault.estimateWithinM && !fault.name.startsWith("SIGSTOP");
  expect(Math.abs((result.travelled_m as number) - lengthOf(trail))).toBeLessThan(isMeasured ? 0.05 : 0.6);
}

/** Every way of stopping, for one driver. */
export function describeStops(driver: Driver): void {
  describeOnRos(`a trip by the driver ${driver}`, () => {
    const trips = useTripStack(["--localiser"], {
      hasNav2: driver === "nav2",
      settings: { ROBOT_CONTROL_NAVIGATION_DRIVER: driver, ROBOT_CONTROL_NAVIGATION_LOCALISER_TIMEOUT_S: "2" },
    });

    for (const fault of [...FAULTS, ...TRIP_FAULTS]) {
      it(`is ended by ${fault.name}`, () => expectStopped(trips, driver, { ...fault, ...CHANGES[driver][fault.name] }));
    }

    describe("with a short lease", () => {
      beforeAll(async () => {
        await trips.stack.end("mcp", "skills");
        Object.assign(trips.stack.env, { ROBOT_CONTROL_JOBS_WAIT_S: "2", ROBOT_CONTROL_JOBS_LEASE_S: "2" });
      });

      it("is ended when nobody waits for it", async () => {
        const { stack, call } = trips;
        const { job_id } = await call("GoTo", onMap(await farEnd(trips), 0));
        // Each wait renews the lease, however long the base takes to set off.
        await until(
          "it drives",
          async () => !(await stack.robot.order()).at_rest || !(await call("WaitJob", { job_id })),
        );
        await expect.poll(async () => (await call("GetStatus")).job).toBeUndefined();
        await expect.poll(async () => (await stack.robot.order()).at_rest).toBe(true);
        expect(await call("WaitJob", { job_id })).toMatchObject({ code: "timeout", driver });
        if (driver === "nav2") expect((await trips.nav2.order()).has_goal).toBe(false);
      });

      it(`is ended by ${FROZEN_SKILLS.name}`, () => expectStopped(trips, driver, FROZEN_SKILLS));
    });
  });
}
