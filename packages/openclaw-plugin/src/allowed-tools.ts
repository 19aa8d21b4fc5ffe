import { type ToolName, tools } from "@robot-control/tools";

interface Policy {
  tools?: { deny?: unknown };
}

/** As the host reads an entry: in any letter case, and with `*` for any letters. */
const covers = (entry: unknown, name: string): boolean =>
  new RegExp(
    `^${String(entry)
      .trim()
      .replace(/[^\w*]/g, "\\$&")
      .replace(/\*+/g, ".*")}$`,
    "i",
  ).test(name);

/**
 * Move and Rotate were once all that drove, so an owner who denied both meant that the agent must not drive.
 * `agentId` names an agent, which may have a list of its own.
 */
export function isAllowed(name: ToolName, config: unknown, agentId: string | undefined): boolean {
  const { agents, ...global } = (config ?? {}) as Policy & {
    agents?: { list?: (Policy & { id?: string })[]; entries?: Record<string, Policy> };
  };
  const own = agents?.entries?.[agentId ?? ""] ?? agents?.list?.find(({ id }) => id === agentId);
  const deny = [global, own].flatMap((policy) => policy?.tools?.deny ?? []);
  const isGrounded = ["Move", "Rotate"].every((tool) => deny.some((entry) => covers(entry, tool)));
  return !(isGrounded && tools[name].moves?.includes("base"));
}
