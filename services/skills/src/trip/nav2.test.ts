import { settingsWith } from "@robot-control/config";
import { driveBy, type Goal, ORIGIN, spinBy } from "@robot-control/kinematics";
import { expect, test, vi } from "vitest";
import { Driver } from "./driver.ts";
import { leadWithNav2, type Nav2Ports } from "./nav2.ts";
import type { TripPorts } from "./ports.ts";

const GOAL = { x: 3, y: 0, yaw: 0 };

/** Each plan leads to the last goal, ends with a turn of one radian, and is as long as `waysM` says. */
function setUp({ isActive = true, localised = true, waysM = [0.2], driver = "auto" as "auto" | "nav2" | "builtin" }) {
  let pose = ORIGIN;
  const plan: TripPorts["plan"] = async (goals) => ({
    route: { start: pose, legs: [...driveBy(waysM.shift()!), ...spinBy(1)] },
    goal: goals.at(-1)!,
  });
  const navigate = vi.fn<Nav2Ports["navigate"]>(async (goal) => {
    pose = { ...goal, x: goal.x - 0.2 };
  });
  const fix = async () => ({ pose, odometry: ORIGIN, localised });
  const nav2 = { isActive: async () => isActive, fix, checkFix: fix, navigate, end: async () => {} };
  const lead = (...goals: Goal[]) =>
    leadWithNav2(new Driver({ plan } as TripPorts), nav2, goals, settingsWith({ navigation: { driver } }));
  return { lead, navigate };
}

test("our planner chooses among several goals, and the heading where none is given", async () => {
  const { lead, navigate } = setUp({ waysM: [3, 0.2] });
  expect(await lead(GOAL, { x: 2, y: 1 })).toEqual([{ x: 2, y: 1 }]);
  expect(navigate.mock.calls[0]![0]).toEqual({ x: 2, y: 1, yaw: 1 });
});

test("a near goal behind a wall is Nav2's, and we make no detour after it", async () => {
  const { lead, navigate } = setUp({ waysM: [5, 5] });
  await expect(lead({ x: 0.35, y: 0, yaw: 0 })).rejects.toMatchObject({ code: "no_route" });
  expect(navigate).toHaveBeenCalledOnce();
});

test.each([
  [{ isActive: false, driver: "nav2" }, "unavailable"],
  [{ localised: false }, "not_localised"],
] as const)("with %o nobody drives", async (options, code) => {
  const { lead, navigate } = setUp(options);
  await expect(lead(GOAL)).rejects.toMatchObject({ code });
  expect(navigate).not.toHaveBeenCalled();
});

test("builtin leaves an active Nav2 alone", async () => {
  const { lead, navigate } = setUp({ driver: "builtin" });
  expect(await lead(GOAL)).toEqual([GOAL]);
  expect(navigate).not.toHaveBeenCalled();
});
