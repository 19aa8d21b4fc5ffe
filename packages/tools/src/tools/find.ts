import { target } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { finding, longResultWith } from "../results.ts";

export const Find = {
  title: "Search for a thing",
  description:
    'Searches for one thing that may be out of view, as in "find my screwdriver". A real robot looks where it was last seen, which may mean driving there, and then all round, and ends facing it. ' +
    "To drive up to it, call Approach instead, which searches by itself. " +
    "If the code is `unsure`, pick a numbered candidate in the picture, and call again with its object_id. " +
    "If the result is `running`, call WaitJob.",
  effect: "moves",
  needs: ["base", "camera"],
  moves: ["base"],
  input: target({}),
  output: longResultWith(finding),
} satisfies ToolDefinition;
