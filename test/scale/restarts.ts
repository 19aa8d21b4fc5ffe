import { type Agent, BLOCK, connectAgent, isSuccess, type Result } from "./agent.ts";
import { type Environment, type Fleet, type Member, until } from "./fleet.ts";

export const SERVICES = ["watchdog", "motion", "camera", "vision", "pose-resolver", "mcp"];

export interface Restart {
  service: string;
  /** While it was dead. Both are unset for the facade itself, and Stop needs motion. */
  look: Result;
  stop: Result;
  lookMs: number;
  /** From the start of the new process until every tool works. */
  recoveryMs: number;
}

async function untilWhole(agent: Agent, started: string): Promise<void> {
  let lastSeen = "";
  const isWhole = async (): Promise<boolean> => {
    const [status, box] = await Promise.all([agent.call("GetStatus"), agent.call("GetBbox", BLOCK)]);
    lastSeen = JSON.stringify({ status, box });
    return Boolean(status.pose && status.watchdog && isSuccess(box) && box.position);
  };
  const probe = () =>
    isWhole().catch((error: Error) => {
      lastSeen = error.message;
      return false;
    });
  await until("every tool works", probe, 50).catch((cause) => {
    throw new Error(`After the start of ${started}, the tools still answer: ${lastSeen}`, { cause });
  });
}

/** Kills each of `SERVICES` in turn, and starts it again. */
export async function restartEach(fleet: Fleet, members: Member[], env: Environment = {}): Promise<Restart[]> {
  const agent = await connectAgent(members.at(-1)!.address);
  await untilWhole(agent, "all services");
  const restarts: Restart[] = [];
  for (const [index, service] of SERVICES.entries()) {
    await members[index]!.stop("SIGKILL");
    const killedMs = performance.now();
    const look = await agent.call("GetBbox", BLOCK).catch(() => undefined);
    const lookMs = performance.now() - killedMs;
    const stop = await agent.call("Stop").catch(() => undefined);
    const startMs = performance.now();
    members[index] = await fleet.start(`serve ${service}`, env);
    await untilWhole(agent, service);
    restarts.push({ service, look, stop, lookMs, recoveryMs: performance.now() - startMs });
  }
  return restarts;
}
