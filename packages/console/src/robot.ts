import type { Verdict } from "@robot-control/tools";

const TOKEN_KEY = "robot-control-token";

/** Fires "signed-out" when the robot wants a token, or another one. */
export const session = new EventTarget();

/** Sent as a header and never as a cookie, so that no other site's request can carry it. */
export function keepToken(token: string | undefined): void {
  if (token) localStorage.setItem(TOKEN_KEY, token);
  else localStorage.removeItem(TOKEN_KEY);
}

export const hasToken = (): boolean => localStorage.getItem(TOKEN_KEY) !== null;

export class Unreachable extends Error {
  constructor() {
    super("The robot does not answer.");
  }
}

export interface RequestOptions {
  method?: "POST" | "PUT";
  body?: object;
  signal?: AbortSignal | undefined;
}

/** Throws with the robot's own words, unless it succeeds. */
export async function request(path: string, { method, body, signal }: RequestOptions = {}): Promise<Response> {
  const headers = new Headers({ accept: "application/json" });
  if (hasToken()) headers.set("authorization", `Bearer ${localStorage.getItem(TOKEN_KEY)}`);
  if (body) headers.set("content-type", "application/json");
  const response = await fetch(path, { method, headers, signal, body: body && JSON.stringify(body) }).catch(() => {
    throw new Unreachable();
  });
  if (response.ok) return response;
  if (response.status === 401) session.dispatchEvent(new Event("signed-out"));
  const refusal = await response.json().catch(() => undefined);
  throw new Error(refusal?.error?.message ?? `The robot answered with HTTP ${response.status}.`);
}

export const requestJson = async <T>(path: string, options?: RequestOptions): Promise<T> =>
  (await request(path, options)).json();

export interface ToolAnswer<Result = Verdict> {
  result: Result;
  /** A data URL. */
  picture: string | undefined;
}

interface RpcReply<Result> {
  error?: { message: string };
  result: { structuredContent: Result; content: { type: string; data?: string }[] };
}

/** As any MCP client would. Closing the page drops the connection, which stops a move. */
export async function callTool<Result = Verdict>(name: string, args: object = {}): Promise<ToolAnswer<Result>> {
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } };
  const { error, result } = await requestJson<RpcReply<Result>>("mcp", { method: "POST", body });
  if (error) throw new Error(error.message);
  const jpeg = result.content.find(({ type }) => type === "image")?.data;
  return { result: result.structuredContent, picture: jpeg && `data:image/jpeg;base64,${jpeg}` };
}
