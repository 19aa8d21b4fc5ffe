import { expect, test } from "vitest";
import { box, scriptedRobot } from "../testing/scripted-robot.ts";

test("depth is left out while vision ignores it, and an answer that missed it is asked for again", async () => {
  const robot = await scriptedRobot();
  let ignoresDepth = true;
  robot.vision.locate.mockImplementation(({ frame }) => ({
    match: { box: box(frame!.depth ? 100 : 200) },
    ignoresDepth,
  }));
  const look = async () => (await robot.call("GetBbox", { query: "block" })).bbox.x1;
  expect([await look(), await look()]).toEqual([100, 200]);
  ignoresDepth = false;
  expect([await look(), await look()]).toEqual([100, 100]);
  expect(robot.vision.locate).toHaveBeenCalledTimes(5);
});
