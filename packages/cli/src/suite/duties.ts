import type { Logger, ServiceName, Settings } from "@robot-control/config";
import type { Directory } from "@robot-control/peers";
import type { Parts } from "./parts.ts";
import type { SimQuestion } from "./sim-link.ts";

/** A process that holds several services. */
interface Shared {
  options: { names: ServiceName[]; sim?: boolean | undefined; frames?: string | undefined };
  ready: Directory;
  question: SimQuestion;
}

/** For each kind of child process: what it is told, what it says once it runs, and what it may ask its parent. */
export interface Duties {
  motion: { options: undefined; ready: string; question: never };
  watchdog: { options: undefined; ready: undefined; question: never };
  perception: Shared;
  tasks: Shared;
  "sim-camera": { options: undefined; ready: undefined; question: SimQuestion };
}

export type ChildName = keyof Duties;

export interface ChildContext<Name extends ChildName> {
  settings: Settings;
  /** Without a service's name, as a process may hold several. */
  log: Logger;
  options: Duties[Name]["options"];
  ask<Answer>(question: Duties[Name]["question"]): Promise<Answer>;
  watchDirectory(listener: (directory: Directory) => void): void;
}

export type Start<Name extends ChildName> = (
  context: ChildContext<Name>,
  parts: Parts,
) => Promise<Duties[Name]["ready"]>;
