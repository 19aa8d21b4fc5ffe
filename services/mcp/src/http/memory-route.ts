import type { FastifyInstance } from "fastify";
import type { ToolContext } from "../tools/handler.ts";

const TIMEOUT_MS = 20_000;

/** For `robot_control forget`. It is the owner's, and so no tool. */
export function addMemoryRoute(app: FastifyInstance, { peers, settings }: ToolContext): void {
  app.delete("/memory", { config: { isOperatorOnly: true } }, async () => {
    const options = { timeoutMs: TIMEOUT_MS, token: settings.mcp.operator_token };
    const { views } = await peers.world.use((world) => world.forget({}, options));
    return { views };
  });
}
