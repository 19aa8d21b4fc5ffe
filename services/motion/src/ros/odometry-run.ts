import { randomUUID } from "node:crypto";
import type { PlanarPose } from "@robot-control/geometry";
import { apart, ORIGIN } from "@robot-control/kinematics";
import { z } from "zod";
import type { OdometrySample } from "../senses/odometer.ts";
import type { StateFolder } from "../state-folder.ts";

const FILE = "odometry-run.json";
const pose = z.object({ x: z.number(), y: z.number(), yaw: z.number() });
const schema = z.object({
  format: z.literal(1),
  id: z.string(),
  publishers: z.string(),
  last: pose,
  start: pose.optional(),
});

const isNearOrigin = (at: PlanarPose, within: number): boolean => apart(at, ORIGIN) + Math.abs(at.yaw) < within;

/** Tells one run of odometry from the next, also across the times when nobody listens. In doubt it is a new one. */
export class OdometryRun {
  #run: z.output<typeof schema> | undefined;

  constructor(
    private readonly publishers: () => string,
    private readonly state: StateFolder | undefined,
  ) {}

  get id(): string | undefined {
    return this.#run?.id;
  }

  /** Where the base stood at its first move. */
  get start(): PlanarPose | undefined {
    return this.#run?.start;
  }

  hear({ pose, hasJumped }: OdometrySample, isAfterPause: boolean): void {
    const run = this.#run ?? schema.safeParse(this.state?.readNote(FILE)).data;
    // A joystick may have driven it anywhere meanwhile, but not to exactly where odometry starts.
    const wasReset =
      isAfterPause &&
      run &&
      (run.publishers !== this.publishers() || (isNearOrigin(pose, 0.005) && !isNearOrigin(run.last, 0.03)));
    this.#run =
      run && !hasJumped && !wasReset
        ? { ...run, last: pose }
        : { format: 1, id: randomUUID(), publishers: this.publishers(), last: pose };
    if (this.#run.id !== run?.id) this.save();
  }

  noteMove(): void {
    if (!this.#run || this.#run.start) return;
    this.#run.start = this.#run.last;
    this.save();
  }

  save(): void {
    if (this.#run) this.state?.writeNote(FILE, this.#run);
  }
}
