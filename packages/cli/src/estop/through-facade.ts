import {
  authorization,
  connectionProblem,
  type Endpoint,
  type EstopState,
  TICKET_HEADER,
} from "@robot-control/tools/endpoint";
import { EstopFailure } from "./failure.ts";

const TIMEOUT_MS = 3000;

type Answer = Partial<EstopState> & { ticket?: string; error?: { message: string } };

async function send(endpoint: Endpoint, path: string, init: RequestInit): Promise<{ status: number; answer: Answer }> {
  const response = await fetch(new URL(path, endpoint.url.href.replace(/\/$/, "")), {
    ...init,
    headers: { ...authorization(endpoint), ...init.headers },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return { status: response.status, answer: ((await response.json().catch(() => undefined)) ?? {}) as Answer };
}

async function order(endpoint: Endpoint, path: string, init: RequestInit): Promise<EstopState> {
  const { status, answer } = await send(endpoint, path, { method: "POST", ...init }).catch((error) => {
    throw new EstopFailure("unknown", connectionProblem(endpoint, error));
  });
  const { estop, warning, error } = answer;
  if (estop !== undefined) return { estop, warning };
  const words = error?.message ?? `${endpoint.url.origin} answered with HTTP ${status}, and not as the robot does.`;
  const hint = status === 403 && words.includes("operator_token") ? " Give it with --token." : "";
  throw new EstopFailure(
    status >= 400 && status < 500 ? "refused" : "unknown",
    status === 401 ? connectionProblem(endpoint, { code: status }) : words + hint,
  );
}

export const latchThroughFacade = (endpoint: Endpoint): Promise<EstopState> => order(endpoint, "estop", {});

/** With a ticket, so that a facade which hangs does not release when it wakes. An older facade gives none. */
export async function releaseThroughFacade(endpoint: Endpoint): Promise<EstopState> {
  const { answer } = await send(endpoint, "ticket", {}).catch((error) => {
    throw new EstopFailure("unsent", connectionProblem(endpoint, error));
  });
  return order(endpoint, "estop/release", { headers: answer.ticket ? { [TICKET_HEADER]: answer.ticket } : {} });
}
