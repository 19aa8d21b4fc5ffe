import { toolNames, tools } from "@robot-control/tools";
import { expect, test } from "vitest";
import { isAllowed } from "./allowed-tools.ts";

const denied = (config: unknown, agent?: string) => toolNames.filter((name) => !isAllowed(name, config, agent));
const driving = toolNames.filter((name) => tools[name].moves?.includes("base"));

test("a host that denies both Move and Rotate gets no tool that drives", () => {
  const guest = { tools: { deny: ["Rotate"] } };
  expect(denied({ tools: { deny: ["mov*", " Rotate", "group:("] } })).toEqual(driving);
  expect(denied({ tools: { deny: ["Move"] }, agents: { list: [{ id: "guest", ...guest }] } }, "guest")).toEqual(
    driving,
  );
  expect(denied({ tools: { deny: ["Move"] }, agents: { entries: { guest } } }, "guest")).toEqual(driving);
  expect([denied({ tools: { deny: ["Move"] }, agents: { entries: { guest } } }, "main"), denied(undefined)]).toEqual([
    [],
    [],
  ]);
  expect(driving).toContain("Approach");
});
