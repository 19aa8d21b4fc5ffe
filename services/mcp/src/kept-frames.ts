import { randomBytes } from "node:crypto";
import type { Frame, PixelBox } from "@robot-control/contracts/common";
import { LRUCache } from "lru-cache";
import { ToolFailure } from "./tool-failure.ts";

const LIFETIME_MS = 5 * 60 * 1000;
const OVERHEAD_BYTES = 2048;

/** Keeps the frames of recent results, so that an object id can name a box in one of them. */
export class KeptFrames {
  readonly #kept: LRUCache<string, { frame: Frame; boxes: readonly PixelBox[] }>;

  constructor(maxBytes: number, lifetimeMs = LIFETIME_MS) {
    this.#kept = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ frame }) => frame.jpeg.byteLength + (frame.depth?.data.byteLength ?? 0) + OVERHEAD_BYTES,
      ttl: lifetimeMs,
      ttlAutopurge: true,
    });
  }

  /** An id for each box. They are random, so that one from before a restart never names another thing. */
  keep(frame: Frame, boxes: readonly PixelBox[]): string[] {
    const key = randomBytes(6).toString("hex");
    if (boxes.length > 0) this.#kept.set(key, { frame, boxes });
    return boxes.map((_, index) => `obj-${key}-${index + 1}`);
  }

  find(id: string): { frame: Frame; box: PixelBox } {
    const [, key, number] = /^obj-([0-9a-f]+)-(\d+)$/.exec(id) ?? [];
    const kept = this.#kept.get(key ?? "");
    const box = kept?.boxes[Number(number) - 1];
    if (kept && box) return { frame: kept.frame, box };
    throw new ToolFailure(
      key ? "stale_frame" : "out_of_range",
      key
        ? "That anchor_id has expired, or was never given out. Call GetBbox again, and use a new object_id."
        : "anchor_id must be an object_id from a recent result, and not a name or a number in the picture.",
    );
  }

  clear(): void {
    this.#kept.clear();
  }
}
