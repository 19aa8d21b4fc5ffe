import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

// biome-ignore lint/suspicious/noExplicitAny: tests look at whatever a result holds
export type Result = any;

export const BLOCK = { query: "yellow block on the table" };
export const PLACE = { query: "place to the right of the yellow block on the table" };

export const isSuccess = (result: Result): boolean => result.execution_result === "success";
export const isFallback = (result: Result): boolean => result.reason.includes("own vision answered");

/** The official MCP client, in one session. */
export async function connectAgent(url: string, headers: Record<string, string> = {}) {
  const client = new Client({ name: "scale", version: "0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const reply = (name: string, args: Record<string, unknown> = {}) => client.callTool({ name, arguments: args });
  return {
    reply,
    call: async (name: string, args?: Record<string, unknown>): Promise<Result> =>
      (await reply(name, args)).structuredContent,
    close: () => client.close(),
  };
}

export type Agent = Awaited<ReturnType<typeof connectAgent>>;

/** Callers that each send their next call when the last is answered. `stop` waits for those in flight. */
export function keepCalling<T>(callers: number, call: (caller: number) => Promise<T>) {
  const answers: { value: T; startMs: number; endMs: number }[] = [];
  let isOn = true;
  const loops = Array.from({ length: callers }, async (_, caller) => {
    while (isOn) {
      const startMs = performance.now();
      answers.push({ value: await call(caller), startMs, endMs: performance.now() });
    }
  });
  return {
    answers,
    async stop() {
      isOn = false;
      await Promise.all(loops);
      return answers;
    },
  };
}
