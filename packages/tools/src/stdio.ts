import { once } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { describeTool, INSTRUCTIONS, SERVER_INFO, toolNames, tools } from "./catalogue.ts";
import { ConnectionError, callTool, listTools, UnknownToolError } from "./client.ts";
import type { Endpoint } from "./endpoint.ts";
import { mendCall } from "./mend-call.ts";
import { failed, toReply } from "./reply.ts";

/** Offers a robot's tools on standard input and output until the input ends, which cancels every call in progress. */
export async function bridgeStdio(endpoint: Endpoint): Promise<void> {
  const server = new Server(SERVER_INFO, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  // A desktop client lists the tools once, at its own start, when the robot may well be off.
  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: await listTools(endpoint).catch(() =>
      toolNames.filter((name) => !tools[name].needs.includes("speech")).map(describeTool),
    ),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    try {
      return await callTool(endpoint, params, {
        signal,
        onProgress(progress) {
          if (progressToken === undefined) return;
          sendNotification({ method: "notifications/progress", params: { ...progress, progressToken } }).catch(
            () => {},
          );
        },
      });
    } catch (error) {
      if (error instanceof ConnectionError) return toReply(failed("unavailable", error.message));
      throw error instanceof UnknownToolError ? new McpError(ErrorCode.InvalidParams, error.message) : error;
    }
  });
  const transport = new StdioServerTransport();
  await server.connect(transport);
  const deliver = transport.onmessage;
  transport.onmessage = (message) => deliver?.(mendCall(message));
  await once(process.stdin, "end");
  await server.close();
}
