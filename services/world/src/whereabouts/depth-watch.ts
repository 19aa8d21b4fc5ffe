import { setTimeout as sleep } from "node:timers/promises";
import { frameGeometry } from "@robot-control/frames";
import { toPlanar } from "@robot-control/geometry";
import { movedBy } from "@robot-control/kinematics";
import { type Peers, ToolFailure } from "@robot-control/peers";
import { Refusal } from "../refusal.ts";
import { clockS, type Whereabouts } from "./whereabouts.ts";

const PERIOD_MS = 300;
/** The camera may wait 5 s for a cold driver. */
const TIMEOUT_MS = 7000;
const WATCH_S = 3;
/** A camera that gave no depth is not waited for again so soon. */
const BACK_OFF_S = 30;

/** Adds the camera's depth to the map a few times a second, while a trip needs it. */
export class DepthWatch {
  #untilS = 0;
  #failedAtS = -Infinity;
  #isWatching = false;

  constructor(
    private readonly peers: Peers,
    private readonly whereabouts: Whereabouts,
  ) {}

  keepWatching(): void {
    this.#untilS = clockS() + WATCH_S;
    if (!this.#isWatching) void this.#watch();
  }

  /** Resolves once a frame from after this call is in the map, or none is to be had. */
  async lookNow(): Promise<void> {
    if (clockS() - this.#failedAtS > BACK_OFF_S) await this.#addFrame();
    this.keepWatching();
  }

  close(): void {
    this.#untilS = 0;
  }

  async #watch(): Promise<void> {
    this.#isWatching = true;
    while (clockS() < this.#untilS) await Promise.all([sleep(PERIOD_MS), this.#addFrame()]);
    this.#isWatching = false;
  }

  async #addFrame(): Promise<void> {
    try {
      const { frame } = await this.peers.camera.use((camera) =>
        camera.capture({ notBeforeAgeS: 0 }, { timeoutMs: TIMEOUT_MS }),
      );
      const seen = frame && frameGeometry(frame);
      this.#failedAtS = seen && !seen.missing ? -Infinity : clockS();
      if (!seen?.odomFromBase || seen.missing) return;
      const pose = movedBy(this.whereabouts.latest().odometry, toPlanar(seen.odomFromBase));
      this.whereabouts.floor.addDepth(pose, seen.depth, seen.baseFromCamera);
    } catch (error) {
      // The trip's result says how much of its way no depth watched.
      if (!(error instanceof ToolFailure || error instanceof Refusal)) throw error;
      this.#failedAtS = clockS();
    }
  }
}
