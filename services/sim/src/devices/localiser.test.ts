import { settingsWith, silentLogger } from "@robot-control/config";
import { toPlanar } from "@robot-control/geometry";
import { MemoryGraph, type OccupancyGrid, TfListener } from "@robot-control/ros";
import { expect, it, onTestFinished } from "vitest";
import { startSim } from "../sim.ts";

function start(localiser: boolean) {
  const graph = new MemoryGraph(() => 100);
  const settings = settingsWith({ sim: { localiser }, ros: { map_frame: "flat" } });
  const sim = startSim({ ros: graph.node("sim"), settings, log: silentLogger });
  onTestFinished(() => sim.close());
  return { sim, ros: graph.node("test") };
}

it("latches a map, and stamps its transform ahead until it gets lost", async () => {
  const { sim, ros } = start(true);
  let map: OccupancyGrid | undefined;
  ros.subscribe("nav_msgs/msg/OccupancyGrid", "/map", { reliable: true, latched: true, depth: 1 }, (it) => (map = it));
  const heard: string[] = [];
  const onTransform = (parent: string, _: string, __: unknown, stampS?: number) => heard.push(`${parent} ${stampS}`);
  const tf = new TfListener(ros, { topic: "/tf", staticTopic: "/tf_static", lingerMs: 0, onTransform });
  onTestFinished(() => tf.close());
  tf.hold();
  await expect.poll(() => heard).toEqual(expect.arrayContaining(["flat 101", "odom 100"]));
  expect(map).toMatchObject({ header: { frame_id: "flat" }, info: { resolution: 0.05 } });
  expect(toPlanar(tf.tree.lookup("flat", "base_link").transform!)).toEqual({
    x: expect.closeTo(1.7, 1),
    y: expect.closeTo(-0.9, 1),
    yaw: expect.closeTo(0.6, 1),
  });
  sim.devices.localiser!.model.getLost();
  await expect.poll(() => heard.slice(-6)).toEqual(Array(6).fill("odom 100"));
});

it("can be left out", () => {
  expect(start(false).ros.topics()).not.toContain("/map");
});
