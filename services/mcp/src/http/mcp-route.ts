import { randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ErrorCode,
  isInitializeRequest,
  ListToolsRequestSchema,
  McpError,
  type ProgressToken,
  type ServerNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import type { Caller } from "@robot-control/peers";
import { originOf } from "@robot-control/telemetry";
import { describeTool, INSTRUCTIONS, mendCall, SERVER_INFO, toolNames, tools, toReply } from "@robot-control/tools";
import { STOP_MARK } from "@robot-control/tools/endpoint";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { ToolRunner } from "../tool-runner.ts";
import type { OpenCalls } from "./open-calls.ts";

const SESSION_HEADER = "mcp-session-id";
/** The vendor's plugin has no WaitJob. Its sessions are marked in their ids, as nothing else of a session is kept. */
const [VENDORS_CLIENT, VENDORS_MARK] = ["openclaw-plugin", "vendor-"];
const PATHS = ["/mcp", "/mcp/"];

const sessionOf = ({ headers }: FastifyRequest): string => String(headers[SESSION_HEADER] ?? "");

/** MCP demands that progress rises with every report, also where a trip must take a longer way. */
function progressReporter(
  progressToken: ProgressToken,
  send: (notification: ServerNotification) => Promise<void>,
): Caller["onProgress"] {
  let last = -1;
  let lastMessage = "";
  return (fraction, message) => {
    if (fraction <= last && (message === lastMessage || last >= 1)) return;
    const progress = Math.max(fraction, Math.min(last + 1e-6, 1));
    [last, lastMessage] = [progress, message];
    // A client that has gone is noticed by its connection.
    send({ method: "notifications/progress", params: { progressToken, progress, total: 1, message } }).catch(() => {});
  };
}

/** The SDK answers 406 unless Accept names both types, which the vendor's client does not. */
function acceptBothTypes({ raw }: FastifyRequest): void {
  const both = "application/json, text/event-stream";
  raw.headers.accept = both;
  raw.rawHeaders = Object.entries(raw.headers).flatMap(([name, value]) => [name, String(value)]);
}

/**
 * The only module of the server that knows the SDK. Each request gets an SDK server of its own, and a session is no
 * more than a name under which a cancel finds its call. So sessions cost no memory, and survive a restart.
 */
export function addMcpRoute(app: FastifyInstance, runner: ToolRunner, openCalls: OpenCalls): void {
  const described = new Map(toolNames.map((name) => [name, describeTool(name)]));
  // Shared, since making one takes longer than a whole call.
  const options = {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
    jsonSchemaValidator: new AjvJsonSchemaValidator(),
  };

  function serverFor(request: FastifyRequest): Server {
    const server = new Server(SERVER_INFO, options);
    const session = sessionOf(request);
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: runner.offered.map((name) => described.get(name)!),
    }));
    server.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
      openCalls.cancel(session, params.requestId),
    );
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, signal, sendNotification }) => {
      const tool = runner.offered.find((name) => name === params.name);
      if (!tool) throw new McpError(ErrorCode.InvalidParams, runner.whyNot(params.name));
      const abort = new AbortController();
      addAbortListener(signal, () => abort.abort());
      const { progressToken, [STOP_MARK]: sentMark } = params._meta ?? {};
      const { result, picture, args, stopMark } = await openCalls.during(session, requestId, abort, () =>
        runner.run(tool, params.arguments, {
          signal: abort.signal,
          onProgress: progressToken === undefined ? undefined : progressReporter(progressToken, sendNotification),
          stopMark: typeof sentMark === "string" ? sentMark : undefined,
          waitsToTheEnd: session.startsWith(VENDORS_MARK) && tools[tool].isVendors === true,
          address: request.ip,
          origin: originOf((name) => request.headers[name]),
        }),
      );
      const meta = stopMark ? { _meta: { [STOP_MARK]: stopMark } } : {};
      return { ...toReply(result, picture?.jpeg), isError: args === undefined, ...meta };
    });
    return server;
  }

  for (const path of PATHS) {
    app.post(path, async (request, reply) => {
      const server = serverFor(request);
      const enableJsonResponse = !request.headers.accept?.includes("text/event-stream");
      const transport = new StreamableHTTPServerTransport({ enableJsonResponse });
      acceptBothTypes(request);
      if (isInitializeRequest(request.body)) {
        reply.header(
          SESSION_HEADER,
          (request.body.params.clientInfo.name === VENDORS_CLIENT ? VENDORS_MARK : "") + randomUUID(),
        );
      }
      reply.hijack();
      for (const [name, value] of Object.entries(reply.getHeaders())) reply.raw.setHeader(name, value!);
      // Closing aborts the handler. MCP says that a dropped connection is no cancel, but a robot must stop on one.
      reply.raw.on("close", () => void server.close());
      await server.connect(transport);
      await transport.handleRequest(request.raw, reply.raw, mendCall(request.body ?? null));
    });
    app.delete(path, (request, reply) => {
      if (sessionOf(request)) openCalls.cancelAll(sessionOf(request));
      return reply.send();
    });
    app.get(path, (_, reply) =>
      reply.code(405).header("allow", "POST, DELETE").send({ error: "This is MCP over Streamable HTTP. Use POST." }),
    );
  }
}
