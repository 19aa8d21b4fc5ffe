import { startCamera } from "@robot-control/camera";
import { ModelStore, withSavedModel } from "@robot-control/config";
import { startPoseResolver } from "@robot-control/pose-resolver";
import { MemoryGraph, type Ros } from "@robot-control/ros";
import { startTelemetry } from "@robot-control/telemetry";
import { startVision } from "@robot-control/vision";
import { ANY_PORT } from "./any-port.ts";
import type { ChildContext, Start } from "./duties.ts";
import { giveHeapRoom } from "./heap.ts";
import { joinRos } from "./join-ros.ts";
import type { Parts } from "./parts.ts";
import { relayPoses } from "./sim-link.ts";

/** A graph with the simulated camera on it, and what the base in the parent process says of its pose. */
async function joinSimulator({ settings, ask }: ChildContext<"sight">, parts: Parts): Promise<Ros> {
  const { startSimCamera } = await import("@robot-control/sim");
  const graph = new MemoryGraph();
  const ros = parts.add("ros", graph.node("robot_control_sim"));
  parts.add("base", relayPoses(ask, ros, settings));
  parts.add("base", startSimCamera({ ros, settings, scene: () => ask("scene") }));
  return parts.add("ros", graph.node("robot_control"));
}

/** The services that work on images, which share one process under `up`, apart from all that carries a stop. */
export const startSight: Start<"sight"> = async (context, parts) => {
  const { log, options } = context;
  // After a restart the parent's settings may name a model that the console has since replaced.
  const settings = withSavedModel(context.settings);
  giveHeapRoom();
  parts.add("telemetry", await startTelemetry(settings.telemetry, "sight", log));
  let ros: Ros | undefined;
  if (options.sim) ros = await joinSimulator(context, parts);
  else if (options.frames === undefined) ros = await joinRos("robot_control", settings, parts);

  const optionsFor = (service: string) => ({ settings, ros, listen: ANY_PORT, log: log.child({ service }) });
  // First, so that a wrong --frames path is refused before a model is fetched.
  const camera = parts.add("services", await startCamera({ ...optionsFor("camera"), frames: options.frames }));
  const cameraAddress = camera.address;
  const pose = parts.add("services", await startPoseResolver({ ...optionsFor("pose-resolver"), cameraAddress }));
  const modelStore = new ModelStore(settings.state.dir);
  const vision = parts.add("services", await startVision({ ...optionsFor("vision"), modelStore }));
  return { camera: cameraAddress, pose: pose.address, vision: vision.address };
};
