import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";
import { request } from "../request.ts";

async function run(flags: ClientFlags): Promise<void> {
  const { views } = (await (await request(endpointFrom(flags), "DELETE", "memory")).json()) as { views: number };
  console.log(
    `Forgot ${views} views, and the things in them. The named places stay, and so do the calls' pictures in pictures.dir.`,
  );
}

export function addForget(program: Command): void {
  withClientFlags(program.command("forget")).description("wipe what the robot remembers having seen").action(run);
}
