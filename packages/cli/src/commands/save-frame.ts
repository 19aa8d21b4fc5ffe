import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";
import { request } from "../request.ts";

async function run(folder: string, flags: ClientFlags): Promise<void> {
  const [bytes, { decodeFrame, writeFrameFolder }] = await Promise.all([
    request(endpointFrom(flags), "GET", "frame").then((response) => response.arrayBuffer()),
    import("@robot-control/frames"),
  ]);
  const frame = decodeFrame(new Uint8Array(bytes));
  await writeFrameFolder(folder, frame);
  if (frame.missingGeometry)
    console.error(`Warning: GetPlacePoint will not work on it. ${frame.missingGeometry.reason}`);
  console.log(`Saved. To replay it: robot_control up --frames ${folder}`);
}

export function addSaveFrame(program: Command): void {
  withClientFlags(program.command("save-frame"))
    .description("save what the camera sees now, as a folder that --frames replays")
    .argument("<folder>", "a new or empty folder on this machine")
    .action(run);
}
