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
