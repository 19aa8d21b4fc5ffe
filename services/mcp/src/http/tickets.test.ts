import { TICKET_HEADER, TICKET_LIFE_MS } from "@robot-control/tools/endpoint";
import { expect, onTestFinished, test, vi } from "vitest";
import { post, toolCall } from "../testing/http.ts";
import { scriptedRobot } from "../testing/scripted-robot.ts";

const move = toolCall("Move", { direction: "forward", distance: 1 });

async function withTicket() {
  const robot = await scriptedRobot();
  const now = performance.now.bind(performance);
  // The clock stands, so that a slow machine does not age the ticket.
  const clock = vi.spyOn(performance, "now").mockReturnValue(Math.floor(now()));
  onTestFinished(() => clock.mockRestore());
  const { ticket } = (await (await fetch(new URL("/ticket", robot.facade.url))).json()) as { ticket: string };
  const send = async (path: string, body: unknown = "") =>
    (await post(new URL(path, robot.facade.url), body, { [TICKET_HEADER]: ticket })).status;
  return { robot, send, wait: (ms: number) => clock.mockReturnValue(performance.now() + ms) };
}

test("a move or a release is taken while its ticket holds, and dropped after; a stop is always taken", async () => {
  const { robot, send, wait } = await withTicket();
  wait(TICKET_LIFE_MS);
  expect([await send("/mcp", move), await send("/estop/release")]).toEqual([200, 200]);
  wait(1);
  expect([await send("/mcp", move), await send("/estop/release")]).toEqual([409, 409]);
  expect([robot.motion.move.mock.calls.length, robot.motion.setEstop.mock.calls.length]).toEqual([1, 1]);
  expect([await send("/mcp", toolCall("Stop")), await send("/estop")]).toEqual([200, 200]);
});

test.each([
  ["/estop", ""],
  ["/mcp", toolCall("Stop")],
])("one that a stop at %s has overtaken is dropped", async (path, body) => {
  const { robot, send } = await withTicket();
  await post(new URL(path, robot.facade.url), body);
  expect([await send("/mcp", move), await send("/estop/release")]).toEqual([409, 409]);
  expect(robot.motion.move).not.toHaveBeenCalled();
});
