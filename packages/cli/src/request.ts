import { authorization, connectionProblem, type Endpoint } from "@robot-control/tools/endpoint";

const TIMEOUT_MS = 30_000;

/** One of the facade's plain HTTP routes. A refusal is thrown in its own words. */
export async function request(endpoint: Endpoint, method: string, path: string): Promise<Response> {
  const url = new URL(path, endpoint.url.href.replace(/\/$/, ""));
  const response = await fetch(url, {
    method,
    headers: authorization(endpoint),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(connectionProblem(endpoint, error));
  });
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: { message: string } };
  throw new Error(error.message);
}
