import { create } from "@bufbuild/protobuf";
import { FrameSchema, PixelBoxSchema } from "@robot-control/contracts/common";
import { expect, test } from "vitest";
import { KeptFrames } from "./kept-frames.ts";

const frame = create(FrameSchema);
const boxes = [create(PixelBoxSchema, { x1: 1 }), create(PixelBoxSchema, { x1: 2 })];

test("an id names its box until its time is up", async () => {
  const kept = new KeptFrames(1e6, 500);
  const [, id] = kept.keep(frame, boxes);
  expect(kept.find(id!)).toEqual({ frame, box: boxes[1] });
  await expect.poll(() => Promise.resolve(id!).then(kept.find.bind(kept)).catch(String)).toContain("expired");
});

test("an id from before a restart names nothing after it", () => {
  const [id] = new KeptFrames(1e6).keep(frame, boxes);
  const restarted = new KeptFrames(1e6);
  restarted.keep(frame, boxes);
  expect(() => restarted.find(id!)).toThrow("expired");
});
