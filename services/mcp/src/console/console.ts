import type { Pulse, Setup } from "@robot-control/console/api";
import { Call, ToolFailure } from "@robot-control/peers";
import type { FastifyInstance } from "fastify";
import { handle as getStatus } from "../handlers/get-status.ts";
import type { Access } from "../http/access.ts";
import type { ToolRunner } from "../tool-runner.ts";
import type { ToolContext } from "../tools/handler.ts";
import { rounded } from "../tools/units.ts";
import { addLiveView } from "./live-view.ts";
import { addModelRoutes } from "./model-routes.ts";
import { addPage } from "./page.ts";
import { addTimelineRoutes, Timeline } from "./timeline.ts";

const BASE_TIMEOUT_MS = 1000;
const STATUS_TIMEOUT_MS = 8000;

async function readBase({ peers }: ToolContext): Promise<Pick<Pulse, "base" | "baseProblem">> {
  try {
    const seen = await peers.motion.use((motion) => motion.getSurroundings({}, { timeoutMs: BASE_TIMEOUT_MS }));
    const { pose, moving, estop } = seen;
    const [scan, path] = [seen.scanXyM, seen.pathXyM].map((values) => values.map((value) => rounded(value, 3)));
    const base = {
      pose: pose && { x: pose.xM, y: pose.yM, yaw: pose.yawRad },
      scan: scan!,
      path: path!,
      moving,
      estop,
    };
    return { base, baseProblem: undefined };
  } catch (error) {
    if (error instanceof ToolFailure) return { base: undefined, baseProblem: error.message };
    throw error;
  }
}

function setupOf({ settings: { motion, pose } }: ToolContext, tools: string[], isOperator: boolean): Setup {
  return {
    tools,
    isOperator,
    drive: motion.drive,
    footprint: {
      lengthM: motion.footprint_length_m,
      widthM: motion.footprint_width_m,
      offsetM: motion.footprint_offset_m,
    },
    reach: { minX: pose.reach_min_x_m, maxX: pose.reach_max_x_m, minY: pose.reach_min_y_m, maxY: pose.reach_max_y_m },
  };
}

/** The page asks for all that it shows, so nothing is done while none is open. It calls tools over /mcp, like any client. */
export function addConsole(app: FastifyInstance, context: ToolContext, runner: ToolRunner, access: Access): void {
  const timeline = new Timeline(context.settings);
  runner.on("call", (record) => timeline.add(record));
  addPage(app);
  app.register(
    async (routes) => {
      routes.addHook("onRequest", async (_, reply) => void reply.header("cache-control", "no-store"));
      routes.get("/setup", ({ headers }) => setupOf(context, runner.offered, access.isOperator(headers)));
      routes.get<{ Querystring: { run?: string; after?: string } }>("/pulse", async ({ query }): Promise<Pulse> => {
        const base = await readBase(context);
        const calls = timeline.after(query.run === timeline.run ? Number(query.after) : 0);
        return { ...base, run: timeline.run, calls, place: timeline.lastPlace };
      });
      // Not through the runner, as it would fill the timeline.
      routes.get("/status", async () => {
        const call = new Call({ signal: AbortSignal.timeout(STATUS_TIMEOUT_MS) }, STATUS_TIMEOUT_MS);
        return (await getStatus({}, call, context)).result;
      });
      addLiveView(routes, context);
      addTimelineRoutes(routes, timeline);
      addModelRoutes(routes, context);
    },
    { prefix: "/console" },
  );
}
