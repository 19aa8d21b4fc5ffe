import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  type CallToolRequest,
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Progress,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { authorization, connectionProblem, type Endpoint } from "./endpoint.ts";

const HANDSHAKE_TIMEOUT_MS = 10_000;
/** The server bounds every call itself. This only ends the wait on a link that went silent. */
const SILENCE_TIMEOUT_MS = 200_000;

export class ConnectionError extends Error {
  constructor(
    message: string,
    /** False only if the call certainly never left, so that it is safe to try again. */
    readonly mayHaveRun: boolean,
    readonly isUnauthorized = false,
  ) {
    super(message);
  }
}

/** The server has no such tool. */
export class UnknownToolError extends Error {}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  onProgress?: (progress: Progress) => void;
}

/** A session for each call costs a few milliseconds, and leaves nothing to go stale when the robot restarts. */
async function inSession<T>(
  endpoint: Endpoint,
  signal: AbortSignal | undefined,
  work: (client: Client, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const client = new Client({ name: "robot-control", version: "0.1.0" });
  // The SDK only reports a stream that broke, and would wait on until its timeout.
  const broken = new AbortController();
  const ended = signal ? AbortSignal.any([signal, broken.signal]) : broken.signal;
  let isConnected = false;
  try {
    const requestInit = { headers: authorization(endpoint) };
    await client.connect(new StreamableHTTPClientTransport(endpoint.url, { requestInit }), {
      timeout: HANDSHAKE_TIMEOUT_MS,
      signal,
    });
    isConnected = true;
    client.onerror = (error) => broken.abort(error);
    return await work(client, ended);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof McpError && error.code === ErrorCode.InvalidParams) {
      throw new UnknownToolError(error.message.replace(/^(MCP error -\d+: )+/, ""));
    }
    const isUnauthorized = (error as { code?: unknown }).code === 401;
    throw new ConnectionError(connectionProblem(endpoint, broken.signal.reason ?? error), isConnected, isUnauthorized);
  } finally {
    await client.close();
  }
}

export function listTools(endpoint: Endpoint): Promise<Tool[]> {
  return inSession(endpoint, undefined, async (client, signal) => {
    const options = { signal, timeout: HANDSHAKE_TIMEOUT_MS };
    return (await client.request({ method: "tools/list" }, ListToolsResultSchema, options)).tools;
  });
}

/** Sends the call once, and never again. An abort cancels it, which stops a move. */
export function callTool(
  endpoint: Endpoint,
  params: CallToolRequest["params"],
  { signal, onProgress }: CallOptions = {},
): Promise<CallToolResult> {
  return inSession(endpoint, signal, (client, ended) =>
    client.request({ method: "tools/call", params }, CallToolResultSchema, {
      signal: ended,
      onprogress: (progress) => onProgress?.(progress),
      timeout: SILENCE_TIMEOUT_MS,
      resetTimeoutOnProgress: true,
    }),
  );
}

/** As `callTool`, and waits on while the result is `running`. */
export async function callToEnd(
  endpoint: Endpoint,
  params: CallToolRequest["params"],
  options: CallOptions = {},
): Promise<CallToolResult> {
  const first = await callTool(endpoint, params, options);
  let reply = first;
  while (reply.structuredContent?.execution_result === "running") {
    const wait = { name: "WaitJob", arguments: { job_id: reply.structuredContent.job_id } };
    reply = await callTool(endpoint, wait, options).catch(async (error: Error) => {
      // A cancel between two waits reaches no call, and the job would go on until its lease ends.
      if (options.signal?.aborted) await callTool(endpoint, { name: "Stop" }).catch(() => {});
      throw error instanceof ConnectionError ? new ConnectionError(error.message, true) : error;
    });
  }
  return first._meta ? { ...reply, _meta: first._meta } : reply;
}
