import type { EstopState } from "@robot-control/tools/endpoint";
import type { FastifyInstance } from "fastify";
import type { ToolContext } from "../tools/handler.ts";
import { passRefusal } from "./http-refusal.ts";

const TIMEOUT_MS = 2000;

/** Give it a scope of its own, as it replaces the body parsers. */
export function addEstopRoutes(app: FastifyInstance, { peers, stops, settings }: ToolContext): void {
  async function setEstop(release: boolean): Promise<EstopState> {
    const options = { timeoutMs: TIMEOUT_MS, token: release ? settings.mcp.operator_token : undefined };
    const { estop, warning } = await peers.motion.use((motion) =>
      motion.setEstop({ release }, options).catch(passRefusal),
    );
    return { estop, warning: warning || undefined };
  }
  // No content type or body may keep an e-stop from being taken.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", async () => undefined);
  app.post("/estop", () => stops.stop(() => setEstop(false)));
  app.post("/estop/release", { config: { isOperatorOnly: true } }, () => setEstop(true));
}
