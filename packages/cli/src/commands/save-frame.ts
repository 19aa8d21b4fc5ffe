import { authorization, connectionProblem, type Endpoint } from "@robot-control/tools/endpoint";
import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";

const TIMEOUT_MS = 30_000;

async function download(endpoint: Endpoint): Promise<Uint8Array> {
  const url = new URL("frame", endpoint.url.href.replace(/\/$/, ""));
  const response = await fetch(url, {
    headers: authorization(endpoint),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(connectionProblem(endpoint, error));
  });
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  const { error } = (await response.json()) as { error: { message: string } };
  throw new Error(error.message);
}

async function run(folder: string, flags: ClientFlags): Promise<void> {
  const [bytes, { decodeFrame, writeFrameFolder }] = await Promise.all([
    download(endpointFrom(flags)),
    import("@robot-control/frames"),
  ]);
  const frame = decodeFrame(bytes);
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
