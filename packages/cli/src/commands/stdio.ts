import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";

export function addStdio(program: Command): void {
  withClientFlags(program.command("stdio"))
    .description("offer a running robot's tools over standard input and output, for desktop clients")
    .action(async (flags: ClientFlags) => {
      const { bridgeStdio } = await import("@robot-control/tools/stdio");
      await bridgeStdio(endpointFrom(flags));
    });
}
