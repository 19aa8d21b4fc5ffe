import { randomUUID } from "node:crypto";
import { timestampFromMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { FailureCode, type Frame } from "@robot-control/contracts/common";
import type { Candidate } from "@robot-control/contracts/vision";
import { fromWireTransform, toWireTransform } from "@robot-control/frames";
import { fromPlanar, toPlanar } from "@robot-control/geometry";
import { movedBy, seenFrom } from "@robot-control/kinematics";
import { type Peers, ToolFailure } from "@robot-control/peers";
import { LRUCache } from "lru-cache";
import { orFailure, Refusal } from "../refusal.ts";
import { type Fix, poseNow } from "../whereabouts/fix.ts";
import type { Whereabouts } from "../whereabouts/whereabouts.ts";
import { pointsOn, type View } from "./view.ts";
import type { ViewFolder } from "./view-folder.ts";
import { note, Views } from "./views.ts";

/** Looks come in runs, and are filed after one, so that they do not slow it. */
const QUIET_MS = 2000;
const MAX_UNFILED = 12;
const TIMEOUT_MS = 7000;
/** A picture without depth is taken again with it, at most this often while the robot stands. */
const RETAKE_MS = 10_000;

interface Look {
  readonly frame: Frame;
  readonly things: readonly Candidate[];
  readonly query: string;
  readonly takenAtMs: number;
}

const stampOf = ({ captureTime }: Frame): number => (captureTime ? timestampMs(captureTime) : 0);

/** Files what the tools look at under the place that it was seen from, and keeps it on disk. */
export class Memory {
  #views: Views | undefined;
  #unfiled: Look[] = [];
  /** The view that a frame of this capture time is already. */
  readonly #filed = new LRUCache<number, string>({ max: 500 });
  #timer: NodeJS.Timeout | undefined;
  #retaken = { atMs: -Infinity, from: "" };
  #isChanged = false;
  #lastFix: Fix | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly folder: ViewFolder,
    private readonly whereabouts: Whereabouts,
    private readonly peers: Peers,
    private readonly robotTimeMs: () => number,
  ) {
    // Before the base has gone far, as odometry drifts against the map.
    whereabouts.on("fix", (fix) => this.#file(fix));
  }

  get views(): Views {
    this.#views ??= new Views(this.folder.read(), this.maxBytes);
    return this.#views;
  }

  add(frame: Frame, things: readonly Candidate[], query: string): void {
    if (this.maxBytes === 0 || !frame.captureTime || this.peers.motion.offReason) return;
    if (!frame.odomFromBase) {
      if (things.length === 0) void this.#retake();
      return;
    }
    this.#unfiled = [...this.#unfiled, { frame, things, query, takenAtMs: Date.now() }].slice(-MAX_UNFILED);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fileAndSave(), QUIET_MS);
  }

  /** A view's frame as if it had been taken just now, from where it was taken. */
  recall(id: string, fix: Fix): { view: View; frame: Frame; seenFrom: View["pose"] } {
    const view = this.views.all.find((it) => it.id === id);
    const pose = view && poseNow(view, fix);
    if (!pose) throw new Refusal(FailureCode.STALE_FRAME, "That view has been forgotten. Ask again.");
    let nowMs = Math.round(this.robotTimeMs());
    while (this.#filed.has(nowMs)) nowMs++;
    this.#filed.set(nowMs, id);
    const odomFromBase = toWireTransform(fromPlanar(seenFrom(fix.odometry, pose)));
    return { view, seenFrom: pose, frame: { ...view.picture, captureTime: timestampFromMs(nowMs), odomFromBase } };
  }

  async forget(): Promise<number> {
    const count = this.views.all.length + this.#unfiled.length;
    [this.views.all, this.#unfiled, this.#isChanged] = [[], [], false];
    await this.folder.wipe();
    return count;
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    // Motion stops first, so the last fix must do.
    if (this.#lastFix) this.#file(this.#lastFix);
    await this.#save();
  }

  async #retake(): Promise<void> {
    const from = JSON.stringify(this.#lastFix && seenFrom(this.#lastFix.odometry, this.#lastFix.pose), (_, value) =>
      typeof value === "number" ? value.toFixed(1) : value,
    );
    if (from === this.#retaken.from && performance.now() - this.#retaken.atMs < RETAKE_MS) return;
    this.#retaken = { atMs: performance.now(), from };
    try {
      const { frame } = await this.peers.camera.use((camera) => camera.capture({}, { timeoutMs: TIMEOUT_MS }));
      if (frame?.odomFromBase) this.add(frame, [], "");
    } catch (error) {
      if (!(error instanceof ToolFailure)) throw error;
    }
  }

  async #fileAndSave(): Promise<void> {
    // The fix that this brings files them. With none, they have no place to be remembered under.
    if (this.#unfiled.length > 0) await orFailure(() => this.whereabouts.fresh(new AbortController().signal));
    await this.#save();
  }

  async #save(): Promise<void> {
    if (!this.#isChanged) return;
    this.#isChanged = false;
    await this.folder.write([...this.views.all]);
  }

  #file(fix: Fix): void {
    const hasRestarted = this.#lastFix && this.#lastFix.odometryFrame !== fix.odometryFrame;
    this.#lastFix = fix;
    for (const { frame, things, query, takenAtMs } of this.#unfiled.splice(0)) {
      const inOdometry = fromWireTransform(frame.odomFromBase);
      // Such a look may be from either run.
      if (!inOdometry || hasRestarted) continue;
      const filedAs = this.#filed.get(stampOf(frame));
      const pose = movedBy(fix.odometry, toPlanar(inOdometry));
      const view = filedAs
        ? this.views.all.find(({ id }) => id === filedAs)
        : { id: randomUUID(), frame: fix.frame, pose, takenAtMs, picture: frame, things: [] };
      if (!view) continue;
      for (const thing of things) {
        const points = pointsOn(frame, thing);
        if (points.length > 0) note(view, { description: thing.description, query, points });
      }
      if (!filedAs) this.views.add(view);
      this.#filed.set(stampOf(frame), view.id);
      this.#isChanged = true;
    }
  }
}
