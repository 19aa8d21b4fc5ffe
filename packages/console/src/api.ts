// What the facade's /console routes give. Only the page of the same release uses them, so they may change.

export interface Setup {
  /** The tools that are offered. */
  tools: string[];
  /** False if a release, or a change of the model, needs another token than the page signed in with. */
  isOperator: boolean;
  drive: string;
  footprint: { lengthM: number; widthM: number; offsetM: number };
  reach: { minX: number; maxX: number; minY: number; maxY: number };
}

export interface CallEntry {
  /** Rises with each call. */
  number: number;
  tool: string;
  args: object | undefined;
  caller: string | undefined;
  startedAt: string;
  durationMs: number;
  steps: { name: string; startMs: number; durationMs: number }[];
  result: { execution_result: string; reason: string; code?: string };
  hasPicture: boolean;
  hasFrame: boolean;
}

export interface Base {
  pose: { x: number; y: number; yaw: number } | undefined;
  /** x and y in turn, in base_link. */
  scan: number[];
  /** x and y in turn, in the odometry frame. */
  path: number[];
  moving: boolean;
  estop: boolean;
}

export interface Pulse {
  /** Differs after a restart, when calls are numbered anew. */
  run: string;
  /** Those after the number that was asked for. */
  calls: CallEntry[];
  base: Base | undefined;
  /** Why there is no `base`. */
  baseProblem: string | undefined;
  /** In the odometry frame. */
  place: { x: number; y: number } | undefined;
}

export interface ModelForm {
  mode: string;
  baseUrl: string;
  model: string;
  /** Unset keeps the present key, if the address is the same. */
  apiKey?: string | undefined;
}

export interface ModelInUse extends ModelForm {
  hasKey: boolean;
  lockedBy: string[];
  /** Replicas elsewhere, which have their own settings. */
  hasReplicas: boolean;
}

/** The time of a live picture, to be sent back as `after` for the next. A still picture has none. */
export const CAPTURE_TIME_HEADER = "x-capture-time";
