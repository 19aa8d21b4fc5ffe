import { FailureCode } from "@robot-control/contracts/common";
import type { Camera } from "@robot-control/geometry";
import { type CameraInfo, Feed, type Ros } from "@robot-control/ros";
import { CameraFault } from "./camera-fault.ts";
import { decodeCameraInfo } from "./decode/camera-info.ts";

const REFRESH_MS = 3000;

/** A camera's intrinsics. They hardly ever change, so one message is read now and then, and not each of them. */
export class LensSource {
  #info: CameraInfo | undefined;
  #readAtMs = Number.NEGATIVE_INFINITY;
  #isListening = false;
  readonly #feed: Feed<"sensor_msgs/msg/CameraInfo">;
  readonly #isRectified: boolean;

  constructor(
    ros: Ros,
    private readonly topic: string,
    imageTopic: string,
    private readonly setting: string,
    lingerMs: number,
  ) {
    this.#isRectified = /image_rect/.test(imageTopic);
    this.#feed = new Feed(ros, {
      topic,
      types: ["sensor_msgs/msg/CameraInfo"],
      acceptLatched: true,
      lingerMs,
      onMessage: (info) => {
        this.#info = info;
        this.#readAtMs = performance.now();
        this.#feed.close();
      },
      onIdle: () => {
        this.#isListening = false;
      },
    });
  }

  get isKnown(): boolean {
    return this.#info !== undefined;
  }

  /** For the size that the driver itself names. Undefined if it cannot be used. */
  get camera(): Camera | undefined {
    try {
      return this.#info && decodeCameraInfo(this.#info, this.#info.width, this.#info.height, this.#isRectified);
    } catch {
      return undefined;
    }
  }

  get isPublished(): boolean {
    return this.#feed.isPublished;
  }

  /** Asks for a new message, unless the last is recent. */
  refresh(maxAgeMs = REFRESH_MS): void {
    if (this.#isListening || performance.now() - this.#readAtMs <= maxAgeMs) return;
    this.#isListening = true;
    this.#feed.hold()();
  }

  cameraFor({ width, height }: { width: number; height: number }): Camera {
    if (!this.#info) {
      const state = this.isPublished ? "is silent" : `has no publisher. Check ${this.setting}`;
      throw new CameraFault(
        FailureCode.NO_DEPTH,
        `Depth needs the camera's intrinsics, and ${this.topic} ${state}.`,
        "maybe",
      );
    }
    try {
      return decodeCameraInfo(this.#info, width, height, this.#isRectified);
    } catch (error) {
      // The driver may have been restarted with another resolution since the message was read.
      const isRecent = performance.now() - this.#readAtMs <= 1000;
      this.refresh(1000);
      const reason = `The intrinsics on ${this.topic} cannot be used. ${(error as Error).message}`;
      throw new CameraFault(FailureCode.NO_DEPTH, reason, isRecent ? "never" : "soon");
    }
  }

  close(): void {
    this.#feed.close();
  }
}
