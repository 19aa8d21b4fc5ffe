import type { Logger, Settings } from "@robot-control/config";
import type { ChildName, Start } from "./duties.ts";
import type { Parts } from "./parts.ts";

async function alone<Ready>(name: "motion" | "watchdog") {
  const [{ startAlone }] = await Promise.all([import("./alone.ts"), import("@robot-control/motion")]);
  return ({ settings, log }: { settings: Settings; log: Logger }, parts: Parts) =>
    startAlone(name, { settings, log: log.child({ service: name }) }, parts) as Promise<Ready>;
}

/** Each loads only its own code. */
export const LOADERS: { [Name in ChildName]: () => Promise<Start<Name>> } = {
  motion: () => alone("motion"),
  watchdog: () => alone("watchdog"),
  sight: async () => (await import("./sight.ts")).startSight,
  "sim-camera": async () => (await import("./sim-camera.ts")).startSimCameraOnRos,
};
