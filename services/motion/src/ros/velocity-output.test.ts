import { settingsWith } from "@robot-control/config";
import { MemoryGraph } from "@robot-control/ros";
import { expect, it, onTestFinished } from "vitest";
import { VelocityOutput } from "./velocity-output.ts";

const QOS = { reliable: false, depth: 1 };

function start(motion = {}) {
  const graph = new MemoryGraph(() => 100);
  const output = new VelocityOutput(graph.node("motion"), settingsWith({ motion }));
  onTestFinished(() => output.close());
  const base = graph.node("base");
  const heard = [];
  const listen = (kind) =>
    base.subscribe(`geometry_msgs/msg/${kind}`, "/cmd_vel", QOS, (message) => heard.push(message));
  return { output, base, heard, listen };
}

it("takes up the type of a base that starts later, unasked, and stamps by the robot's clock", async () => {
  const { output, base, heard, listen } = start();
  expect(output.match()).toContain("No base subscribes to /cmd_vel");
  listen("TwistStamped");
  await expect
    .poll(() => base.publishersOf("/cmd_vel"))
    .toMatchObject([{ type: "geometry_msgs/msg/TwistStamped", latched: false }]);
  output.clockOffsetS = 20;
  output.publish({ x: 1, y: 2, yaw: 3 });
  await expect
    .poll(() => heard)
    .toMatchObject([
      { header: { stamp: { sec: 120 }, frame_id: "base_link" }, twist: { linear: { x: 1, y: 2 }, angular: { z: 3 } } },
    ]);
});

it("does not guess between two types, and follows the setting", () => {
  for (const [cmd_vel_type, problem] of [
    ["auto", expect.stringContaining("motion.cmd_vel_type")],
    ["TwistStamped", undefined],
  ]) {
    const { output, listen } = start({ cmd_vel_type });
    listen("Twist");
    listen("TwistStamped");
    expect(output.match()).toEqual(problem);
  }
});

it("says when the setting names a type that the base does not take", () => {
  const { output, listen } = start({ cmd_vel_type: "TwistStamped" });
  listen("Twist");
  expect(output.match()).toContain("The base takes Twist");
});
