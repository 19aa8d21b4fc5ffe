import { create } from "@bufbuild/protobuf";
import { FrameSchema } from "@robot-control/contracts/common";
import { CandidateSchema } from "@robot-control/contracts/vision";
import { expect, test } from "vitest";
import { KeptFrames } from "./kept-frames.ts";

const frame = create(FrameSchema, { depth: { scaleM: 0.001 } });
const things = [1, 2].map((x1) => create(CandidateSchema, { box: { x1 } }));

test("an id names its thing until its time is up", async () => {
  const kept = new KeptFrames(1e6, 500);
  const [, id] = kept.keep(frame, things);
  const find = async () => kept.find(id!, "object_id");
  expect(await find()).toEqual({ frame, thing: things[1] });
  await expect.poll(() => find().catch(String)).toContain("object_id has expired");
});

test("an id from before a restart names nothing after it", () => {
  const [id] = new KeptFrames(1e6).keep(frame, things);
  const restarted = new KeptFrames(1e6);
  restarted.keep(frame, things);
  expect(() => restarted.find(id!, "anchor_id")).toThrow("expired");
});

test("the latest picture outlasts its depth", async () => {
  const kept = new KeptFrames(1e6, 300);
  kept.noteShown(frame);
  expect(kept.latest).toBe(frame);
  await expect.poll(() => kept.latest).toEqual({ ...frame, depth: undefined });
});
