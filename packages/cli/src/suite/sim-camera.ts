import { startSimCamera } from "@robot-control/sim";
import type { Start } from "./duties.ts";
import { joinRos } from "./join-ros.ts";

/** For `serve sim`. A process of its own, as writing an image to DDS would hold up the base's thread. */
export const startSimCameraOnRos: Start<"sim-camera"> = async ({ settings, ask }, parts) => {
  const ros = await joinRos("robot_control_sim_camera", settings, parts);
  parts.add("base", startSimCamera({ ros, settings, scene: () => ask("scene") }));
  return undefined;
};
