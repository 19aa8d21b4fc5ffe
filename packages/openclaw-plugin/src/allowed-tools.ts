import { type ToolName, tools } from "@robot-control/tools";

interface Policy {
  tools?: { deny?: unknown };
}

function deniesDriving(policy: Policy | undefined): boolean {
  const denied = [policy?.tools?.deny].flat().map((name) => String(name).trim().toLowerCase());
  return denied.includes("move") && denied.includes("rotate");
}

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
  return !(tools[name].moves?.includes("base") && deniesDriving({ tools: { deny } }));
}
