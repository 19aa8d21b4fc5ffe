import { serviceNamed, withSavedModel } from "@robot-control/config";
import type { Directory } from "@robot-control/peers";
import { MemoryGraph, type Ros } from "@robot-control/ros";
import { startTelemetry } from "@robot-control/telemetry";
import { ANY_PORT } from "./any-port.ts";
import type { ChildContext, Start } from "./duties.ts";
import { giveHeapRoom } from "./heap.ts";
import { joinRos } from "./join-ros.ts";
import type { Parts } from "./parts.ts";
import { relayPoses } from "./sim-link.ts";
import { startService } from "./start-service.ts";

/** A graph with the simulated camera on it, and what the base in the parent process says of its pose. */
async function joinSimulator({ settings, ask }: ChildContext<"perception" | "tasks">, parts: Parts): Promise<Ros> {
  const { startSimCamera } = await import("@robot-control/sim");
  const graph = new MemoryGraph();
  const ros = parts.add("ros", graph.node("robot_control_sim"));
  parts.add("base", relayPoses(ask, ros, settings));
  parts.add("base", startSimCamera({ ros, settings, scene: () => ask("scene") }));
  return parts.add("ros", graph.node("robot_control"));
}

/** In order, so that a wrong --frames path is refused before a model is fetched, and each can dial the earlier ones. */
async function startEach(
  context: ChildContext<"perception" | "tasks">,
  ros: Ros | undefined,
  parts: Parts,
): Promise<Directory> {
  const { log, options, watchDirectory } = context;
  // After a restart the parent's settings may name a model that the console has since replaced.
  let settings = withSavedModel(context.settings);
  const directory: Directory = {};
  for (const service of options.names.map(serviceNamed)) {
    const { key } = service.grpc!;
    const own = { settings, ros, listen: ANY_PORT, log: log.child({ service: service.name }) };
    const address = await startService(service, { ...own, frames: options.frames, watchDirectory }, parts);
    settings = { ...settings, grpc: { ...settings.grpc, [`${key}_address`]: address } };
    directory[key] = { address };
  }
  return directory;
}

/** The services that work on images, which share one process under `up`, apart from all that carries a stop. */
export const startPerception: Start<"perception"> = async (context, parts) => {
  const { settings, log, options } = context;
  giveHeapRoom();
  const { metricsOffset } = serviceNamed("camera");
  parts.add("telemetry", await startTelemetry(settings.telemetry, { name: "perception", metricsOffset }, log));
  let ros: Ros | undefined;
  if (options.sim) ros = await joinSimulator(context, parts);
  else if (options.frames === undefined) ros = await joinRos("robot_control", settings, parts);
  return startEach(context, ros, parts);
};

/** It takes no metrics port, as a set-up that was written for the first release may have given that to another program. */
export const startTasks: Start<"tasks"> = async (context, parts) => {
  giveHeapRoom();
  parts.add("telemetry", await startTelemetry(context.settings.telemetry, { name: "tasks" }, context.log));
  return startEach(context, undefined, parts);
};
