import { type OutgoingHttpHeaders, request } from "node:http";
import { text } from "node:stream/consumers";

export const toolCall = (name: string, args: object = {}, id = 1) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});

/** Unlike fetch, this can send any Host header. */
export function post(url: string | URL, body: unknown, headers: OutgoingHttpHeaders = {}, signal?: AbortSignal) {
  return new Promise<{ status: number; body: string; headers: Record<string, unknown> }>((resolve, reject) => {
    const options = {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      signal,
      agent: false,
    };
    request(url, options, (response) =>
      text(response).then((body) => resolve({ status: response.statusCode!, body, headers: response.headers }), reject),
    )
      .on("error", reject)
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
}
