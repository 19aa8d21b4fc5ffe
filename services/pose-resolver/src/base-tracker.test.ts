import { create } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { settingsWith } from "@robot-control/config";
import { FrameSchema } from "@robot-control/contracts/common";
import { toWireTransform } from "@robot-control/frames";
import { fromPlanar, IDENTITY, type PlanarPose, transformPoint } from "@robot-control/geometry";
import { header, MemoryGraph, toPose } from "@robot-control/ros";
import { expect, onTestFinished, test } from "vitest";
import { BaseTracker } from "./base-tracker.ts";

const zero = { x: 0, y: 0, z: 0 };
const frameAt = (pose?: PlanarPose) =>
  create(FrameSchema, {
    captureTime: timestampFromMs(Date.now() - 1),
    odomFromBase: pose && toWireTransform(fromPlanar(pose)),
  });

function robotAt(start: PlanarPose | undefined) {
  const graph = new MemoryGraph();
  const robot = { pose: start, tracker: new BaseTracker(graph.node("pose"), settingsWith()) };
  const odometry = graph.node("base").advertise("nav_msgs/msg/Odometry", "/odom", { reliable: true, depth: 1 });
  const timer = setInterval(() => {
    if (!robot.pose) return;
    const twist = { twist: { linear: zero, angular: zero } };
    odometry.publish({
      header: header("odom", 0),
      child_frame_id: "base_link",
      pose: { pose: toPose(fromPlanar(robot.pose)) },
      twist,
    });
  }, 10);
  onTestFinished(() => {
    clearInterval(timer);
    robot.tracker.close();
  });
  return robot;
}

test("a point that was ahead is to the right after a drive and a left turn", async () => {
  const { tracker } = robotAt({ x: 3, y: 1.5, yaw: Math.PI });
  const carry = await tracker.nowFromCapture(frameAt({ x: 3, y: 1, yaw: Math.PI / 2 }));
  expect(transformPoint(carry, [0.8, 0, 0.1])).toEqual([0, -0.3, 0.1].map((value) => expect.closeTo(value, 6)));
});

test("a picture cannot be carried over a reset of odometry, but a later one can", async () => {
  const robot = robotAt({ x: 50, y: 0, yaw: 0 });
  const before = frameAt(robot.pose);
  await robot.tracker.nowFromCapture(before);
  robot.pose = { x: 0, y: 0, yaw: 0 };
  await expect.poll(() => robot.tracker.nowFromCapture(before).catch(String)).toContain("odometry has jumped");
  await expect
    .poll(() => robot.tracker.nowFromCapture(frameAt(robot.pose)).catch(String))
    .toHaveProperty("translation");
});

test("odometry that was there only then, or is there only now, cannot carry a point", async () => {
  await expect(robotAt(undefined).tracker.nowFromCapture(frameAt({ x: 0, y: 0, yaw: 0 }))).rejects.toThrow(
    "/odom is silent",
  );
  const { tracker } = robotAt({ x: 0, y: 0, yaw: 0 });
  await tracker.nowFromCapture(frameAt({ x: 0, y: 0, yaw: 0 }));
  await expect(tracker.nowFromCapture(frameAt())).rejects.toThrow("did not cover");
  expect(await robotAt(undefined).tracker.nowFromCapture(frameAt())).toBe(IDENTITY);
});
