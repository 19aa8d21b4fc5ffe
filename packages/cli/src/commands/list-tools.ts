import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";

function usage({ name, description, inputSchema }: Tool): string {
  const flags = Object.entries(inputSchema.properties ?? {}).map(([argument, schema]) => {
    const { enum: options, type } = schema as { enum?: string[]; type?: string };
    const flag = `--${argument.replaceAll("_", "-")} ${options?.join("|") ?? (type === "number" ? "NUMBER" : "TEXT")}`;
    return inputSchema.required?.includes(argument) ? flag : `[${flag}]`;
  });
  return `${[name, ...flags].join(" ")}\n    ${description}`;
}

export function addListTools(program: Command): void {
  withClientFlags(program.command("list-tools"))
    .description("list the tools of a running robot")
    .option("--json", "with their whole schemas")
    .action(async (flags: ClientFlags & { json?: boolean }) => {
      const { listTools } = await import("@robot-control/tools/client");
      const tools = await listTools(endpointFrom(flags));
      console.log(flags.json ? JSON.stringify(tools, null, 2) : tools.map(usage).join("\n\n"));
    });
}
