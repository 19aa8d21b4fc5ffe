import { expect, test } from "vitest";
import { fromPlanar, toPlanar } from "./transform.ts";
import { TransformTree } from "./transform-tree.ts";

const at = (x: number, y = 0, yaw = 0) => fromPlanar({ x, y, yaw });

function robot() {
  const tree = new TransformTree();
  tree.add("base", "/lidar", at(0, 1));
  tree.add("arm", "camera", at(1));
  tree.add("base", "arm", at(2, 0, Math.PI), 12);
  tree.add("base", "arm", at(0), 10);
  tree.add("base", "arm", at(0), 11.5);
  return tree;
}

test("it interpolates through a common parent, whatever order the samples came in", () => {
  const tree = new TransformTree();
  tree.add("base", "/lidar", at(0, 1));
  tree.add("arm", "camera", at(1));
  tree.add("base", "arm", at(2, 0, 2), 10.5);
  tree.add("base", "arm", at(0), 10);
  expect(toPlanar(tree.lookup("lidar", "camera", 10.25).transform!)).toEqual({
    x: expect.closeTo(1 + Math.cos(1)),
    y: expect.closeTo(Math.sin(1) - 1),
    yaw: expect.closeTo(1),
  });
});

test("it never puts the latest transform in place of a missing one", () => {
  expect(robot().lookup("base", "camera", 12.1)).toMatchObject({
    problem: "too_new",
    detail: expect.stringContaining('"base" to "arm"'),
  });
  expect(robot().lookup("base", "camera", 9).problem).toBe("too_old");
  expect(robot().lookup("base", "lidar", 1e9).transform).toBeDefined();
});

test("a clock that goes back starts a new history", () => {
  const tree = robot();
  tree.add("base", "arm", at(5), 1);
  expect(tree.lookup("base", "arm", 11).problem).toBe("too_new");
});

test("a broken chain is described from both ends, and a loop ends", () => {
  const tree = robot();
  tree.forgetMoving();
  tree.add("camera", "arm", at(0));
  const { problem, detail } = { detail: "", ...tree.lookup("base", "camera") };
  expect(problem).toBe("disconnected");
  expect(detail).toContain('"camera" leads up to "arm", and "base" has no parent');
});
