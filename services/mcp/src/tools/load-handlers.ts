import { extname } from "node:path";
import type { Call } from "@robot-control/peers";
import { type ToolName, toolNames } from "@robot-control/tools";
import type { Answer, ToolContext } from "./handler.ts";

export type AnyHandler = (args: object, call: Call, context: ToolContext) => Promise<Answer>;

/** GetBbox is handled by `handle` of handlers/get-bbox.ts, so that no second index can fall out of step. */
export async function loadHandlers(): Promise<Record<ToolName, AnyHandler>> {
  const entries = toolNames.map(async (name) => {
    const file = name.replace(/(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase() + extname(import.meta.url);
    const { handle } = await import(new URL(`../handlers/${file}`, import.meta.url).href);
    return [name, handle];
  });
  return Object.fromEntries(await Promise.all(entries));
}
