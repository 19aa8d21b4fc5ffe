import { create } from "@bufbuild/protobuf";
import { FrameSchema, PixelBoxSchema } from "@robot-control/contracts/common";
import { Canvas } from "@robot-control/frames";
import sharp from "sharp";
import { expect, onTestFinished, test, vi } from "vitest";
import { greyFrame } from "../testing/scripted-robot.ts";
import type { Drawing } from "./draw.ts";
import { PixelThread } from "./pixel-thread.ts";

const match = create(PixelBoxSchema, { x1: 100, y1: 100, x2: 200, y2: 200 });
const drawing: Drawing = { kind: "match", match, others: [] };

function newThread(): PixelThread {
  const thread = new PixelThread();
  onTestFinished(() => thread.close());
  return thread;
}

test("a picture is drawn, and not on this thread", async () => {
  const open = vi.spyOn(Canvas, "open");
  const jpeg = await newThread().draw(await greyFrame(), drawing);
  const [red, green] = await sharp(jpeg).extract({ left: 150, top: 199, width: 1, height: 1 }).raw().toBuffer();
  expect(green! - red!).toBeGreaterThan(80);
  expect(open).not.toHaveBeenCalled();
});

test("a job that fails gives its cause, and leaves the others alone", async () => {
  const [thread, frame] = [newThread(), await greyFrame()];
  const outcomes = await Promise.allSettled([
    thread.draw({ ...frame, jpeg: Uint8Array.of(1, 2, 3) }, drawing),
    thread.depthPicture(create(FrameSchema, { width: 640, height: 480 })),
    thread.draw(frame, drawing),
  ]);
  expect(outcomes).toMatchObject([
    { reason: { message: expect.stringContaining("image format") } },
    { reason: { code: "no_depth" } },
    { status: "fulfilled" },
  ]);
});

test("closing finishes the job in hand, and refuses the next", async () => {
  const [thread, frame] = [newThread(), await greyFrame()];
  const inHand = thread.draw(frame, drawing);
  await thread.close();
  expect((await inHand).length).toBeGreaterThan(0);
  await expect(thread.draw(frame, drawing)).rejects.toThrow("shutting down");
});
