import { connectionProblem } from "@robot-control/tools/endpoint";
import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";

const TIMEOUT_MS = 5000;

async function run(flags: ClientFlags): Promise<void> {
  const endpoint = endpointFrom(flags);
  const page = new URL(".", endpoint.url.href.replace(/\/$/, "")).href;
  await fetch(page, { method: "HEAD", signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error) => {
    throw new Error(connectionProblem(endpoint, error));
  });
  // The token stays out of the address, which other users of this machine could read in the browser's command line.
  console.log(`The console is at ${page}`);
  const { default: open } = await import("open");
  await open(page).catch(() => console.log("No browser could be started here. Open that address in one."));
}

export function addGui(program: Command): void {
  withClientFlags(program.command("gui")).description("open the running robot's console in a browser").action(run);
}
