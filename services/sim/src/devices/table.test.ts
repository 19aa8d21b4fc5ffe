import { type PartialSettings, settingsWith, silentLogger } from "@robot-control/config";
import { MemoryGraph } from "@robot-control/ros";
import { expect, it } from "vitest";
import { startSim, startSimCamera } from "../sim.ts";

async function topicsOf(overrides: PartialSettings): Promise<string[]> {
  const [ros, settings] = [new MemoryGraph().node("sim"), settingsWith(overrides)];
  const sim = startSim({ ros, settings, log: silentLogger });
  const camera = startSimCamera({ ros, settings, scene: async () => sim.scene() });
  const topics = ros.topics();
  sim.close();
  await camera.close();
  expect(ros.topics()).toEqual([]);
  return topics;
}

it("fits the devices that the settings name, and closes them all", async () => {
  const sensors = ["/scan", settingsWith().camera.depth_topic];
  expect(await topicsOf({})).toEqual(expect.arrayContaining(["/odom", ...sensors]));
  const bare = await topicsOf({ sim: { lidar: false, camera: false } });
  expect(bare).toContain("/odom");
  expect(bare.filter((topic) => sensors.includes(topic))).toEqual([]);
});
