import { type Logger, type ProcessName, SERVICES, type Settings } from "@robot-control/config";
import type { ChildName, Start } from "./duties.ts";
import type { Parts } from "./parts.ts";
import { loadService } from "./start-service.ts";

/** Loads a process's services beside the module that starts them, while the parent is still starting. */
async function withServices<Module>(process: ProcessName, module: Promise<Module>): Promise<Module> {
  await Promise.all(SERVICES.filter((service) => service.process === process).map(loadService));
  return module;
}

async function alone<Ready>(name: "motion" | "watchdog") {
  const { startAlone } = await withServices(name, import("./alone.ts"));
  return ({ settings, log }: { settings: Settings; log: Logger }, parts: Parts) =>
    startAlone(name, { settings, log: log.child({ service: name }) }, parts) as Promise<Ready>;
}

/** Each loads only its own code. */
export const LOADERS: { [Name in ChildName]: () => Promise<Start<Name>> } = {
  motion: () => alone("motion"),
  watchdog: () => alone("watchdog"),
  perception: async () => (await withServices("perception", import("./shared-process.ts"))).startPerception,
  tasks: async () => (await withServices("tasks", import("./shared-process.ts"))).startTasks,
  "sim-camera": async () => (await import("./sim-camera.ts")).startSimCameraOnRos,
};
