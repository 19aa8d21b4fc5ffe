import type { Logger, Settings } from "@robot-control/config";
import type { Parts } from "./parts.ts";
import type { SimQuestion } from "./sim-link.ts";

/** For each kind of child process: what it is told, what it says once it runs, and what it may ask its parent. */
export interface Duties {
  motion: { options: undefined; ready: string; question: never };
  watchdog: { options: undefined; ready: undefined; question: never };
  sight: {
    options: { sim: boolean | undefined; frames: string | undefined };
    ready: Record<"camera" | "vision" | "pose", string>;
    question: SimQuestion;
  };
  "sim-camera": { options: undefined; ready: undefined; question: SimQuestion };
}

export type ChildName = keyof Duties;

export interface ChildContext<Name extends ChildName> {
  settings: Settings;
  /** Without a service's name, as a process may hold several. */
  log: Logger;
  options: Duties[Name]["options"];
  ask<Answer>(question: Duties[Name]["question"]): Promise<Answer>;
}

export type Start<Name extends ChildName> = (
  context: ChildContext<Name>,
  parts: Parts,
) => Promise<Duties[Name]["ready"]>;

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
