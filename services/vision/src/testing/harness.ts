import { create } from "@bufbuild/protobuf";
import { type PartialSettings, settingsWith, silentLogger } from "@robot-control/config";
import { type Frame, FrameSchema } from "@robot-control/contracts/common";
import { VisionService } from "@robot-control/contracts/vision";
import { toJpeg } from "@robot-control/frames";
import type { Box } from "@robot-control/geometry";
import type { Ros } from "@robot-control/ros";
import { connect } from "@robot-control/rpc";
import sharp from "sharp";
import { expect, onTestFinished } from "vitest";
import { startVision } from "../service.ts";

export const CALL = { timeoutMs: 50_000 };

/** A real service with a real client, for the length of one test. It has no detector unless the test asks for one. */
export async function vision(own: PartialSettings["vision"] = {}, ros?: Ros) {
  const settings = settingsWith({ vision: { detector: "none", ...own } });
  const service = await startVision({ settings, ros, modelStore: undefined, log: silentLogger, listen: "127.0.0.1:0" });
  const client = connect(VisionService, service.address);
  onTestFinished(async () => {
    client.close();
    await service.close();
  });
  return { service, client, locate: (frame: Frame, query: string) => client.locate({ frame, query }, CALL) };
}

/** A grey photo with a red rectangle. */
export async function photo(width = 640, height = 480): Promise<{ frame: Frame; red: Box }> {
  const [left, top, wide, high] = [0.62 * width, 0.21 * height, 0.24 * width, 0.3 * height].map(Math.round) as [
    number,
    number,
    number,
    number,
  ];
  const input = { create: { width: wide, height: high, channels: 3 as const, background: "red" } };
  const image = sharp({ create: { width, height, channels: 3, background: "#bbb" } }).composite([{ input, left, top }]);
  const frame = create(FrameSchema, { width, height, jpeg: await toJpeg(image) });
  return { frame, red: { x1: left, y1: top, x2: left + wide, y2: top + high } };
}

export function expectWithin(actual: Box | undefined, expected: Box, pixels: number): void {
  for (const side of ["x1", "y1", "x2", "y2"] as const) {
    expect(Math.abs(actual![side] - expected[side]), `${side} of ${JSON.stringify(actual)}`).toBeLessThanOrEqual(
      pixels,
    );
  }
}
