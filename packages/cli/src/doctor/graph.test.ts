import { setImmediate as nextTurn } from "node:timers/promises";
import { connectRos, MemoryGraph } from "@robot-control/ros";
import { expect, onTestFinished, test, vi } from "vitest";
import { domainsWithRobot } from "./graph.ts";

vi.mock("@robot-control/ros", async (original) => ({ ...(await original<object>()), connectRos: vi.fn() }));
// Fake timers do not reach this module.
vi.mock("node:timers/promises", async (original) => ({
  ...(await original<object>()),
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
}));

/** Each robot is discovered that long after the doctor joins its domain. */
async function search(discoveryMsByDomain: Record<number, number>) {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  vi.mocked(connectRos).mockImplementation(async ({ nodeName, domainId }) => {
    const graph = new MemoryGraph();
    const appear = () => graph.node("base").advertise("nav_msgs/msg/Odometry", "/odom", { reliable: true, depth: 1 });
    if (domainId! in discoveryMsByDomain) setTimeout(appear, discoveryMsByDomain[domainId!]);
    return graph.node(nodeName);
  });
  const found = domainsWithRobot(101);
  await nextTurn();
  await vi.runAllTimersAsync();
  return found;
}

test.each([3200, 6200])("a robot that is discovered after %d ms is named beside a quicker one", async (ms) => {
  expect(await search({ 0: ms, 61: 100 })).toEqual([0, 61]);
});

test("the search reaches unlikely domains, and leaves out the one that was tried", async () => {
  expect(await search({ 100: 100, 101: 100 })).toEqual([100]);
  expect(await search({ 101: 100 })).toEqual([]);
});
