import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type ToolCall = [name: string, args?: object];
/** Words end the turn. */
export type Response = string | ToolCall[];

export interface ModelRequest {
  tools?: { function: { name: string; parameters: { properties: object } } }[];
  messages: { role: string; content: unknown }[];
}

/** An OpenAI-compatible endpoint that gives the responses of its script, one for each request. */
export async function startScriptedModel() {
  const requests: ModelRequest[] = [];
  let script: Response[] = [];
  let callCount = 0;
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as ModelRequest;
    // The host also asks for things such as a session's title, with no tools.
    const next = body.tools ? (script.shift() ?? "NO_REPLY") : "Title";
    if (body.tools) requests.push(body);
    const delta =
      typeof next === "string"
        ? { role: "assistant", content: next }
        : {
            role: "assistant",
            tool_calls: next.map(([name, args = {}], index) => ({
              index,
              id: `call_${callCount++}`,
              type: "function",
              function: { name, arguments: JSON.stringify(args) },
            })),
          };
    const choices = [{ delta }, { delta: {}, finish_reason: typeof next === "string" ? "stop" : "tool_calls" }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const choice of choices) {
      const chunk = { id: "1", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** Those since the script was set. */
    requests,
    play(...responses: Response[]) {
      script = responses;
      requests.length = 0;
    },
    /** What the model was last shown of the tools' results. */
    toolResults: () =>
      requests.at(-1)!.messages.flatMap(({ role, content }) => (role === "tool" ? String(content) : [])),
    close: () => void server.close().closeAllConnections(),
  };
}
