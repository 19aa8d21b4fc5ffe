// The other end of `PixelThread`.
import { parentPort } from "node:worker_threads";
import type { Failure, Frame } from "@robot-control/contracts/common";
import { Canvas, type Picture } from "@robot-control/frames";
import { depthPicture } from "./depth-picture.ts";
import { type Drawing, draw } from "./draw.ts";

export type Job = { kind: "draw"; picture: Picture; drawing: Drawing } | { kind: "depth"; frame: Frame };
/** A JPEG, or why there is none. */
export type Outcome = Uint8Array | Failure | Error;

async function work(job: Job): Promise<Outcome> {
  if (job.kind === "depth") return depthPicture(job.frame);
  const canvas = await Canvas.open(job.picture);
  draw(canvas, job.drawing);
  return canvas.toJpeg();
}

parentPort!.on("message", async ({ id, job }: { id: number; job: Job }) => {
  parentPort!.postMessage({ id, outcome: await work(job).catch((error: Error) => error) });
});
