export const DEFAULT_URL = "http://127.0.0.1:8000/mcp";

/**
 * A key of `_meta`. A move's result carries a mark that changes with every Stop, e-stop and restart. A move that sends
 * the mark back is refused if it has changed, so a Stop that falls between two legs of a plan still ends the plan.
 */
export const STOP_MARK = "robot-control/stop-mark";

/**
 * A header, for a request that must not be carried out late. Its value is from `GET /ticket`, and holds for
 * `TICKET_LIFE_MS`, or until a stop or a restart. A request without one is taken whenever it arrives.
 */
export const TICKET_HEADER = "robot-control-ticket";
export const TICKET_LIFE_MS = 2000;

/** The answer to `POST /estop` and `POST /estop/release`. */
export interface EstopState {
  estop: boolean;
  /** Set if the robot is stopped, but the latch may not survive a restart. */
  warning?: string | undefined;
}

export interface Endpoint {
  url: URL;
  token?: string | undefined;
}

/** Takes an address as people type it: `robot:8000`, `http://robot:8000/` or the whole URL. */
export function endpointAt(address: string | undefined, token?: string): Endpoint {
  const typed = address?.trim() || DEFAULT_URL;
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Error(`The robot's address must look like ${DEFAULT_URL}, with no user name or password.`);
  }
  if (url.pathname === "/") url.pathname = "/mcp";
  // Checked here, since the error that a bad header raises would quote it.
  if (/[^\x21-\x7e]/.test(token?.trim() ?? ""))
    throw new Error("The token has a space or a character that no token has.");
  return { url, token: token?.trim() || undefined };
}

export const authorization = ({ token }: Endpoint): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

/** What went wrong on the way to the robot, and what to do about it. */
export function connectionProblem({ url }: Endpoint, error: unknown): string {
  const { code, cause, message } = error as Error & { code?: unknown; cause?: NodeJS.ErrnoException };
  const address = url.origin + url.pathname;
  if (code === 401) return `${address} refused the token. Use the one that the robot has in ROBOT_CONTROL_TOKEN.`;
  if (cause?.code === "ECONNREFUSED") return `Nothing answers at ${address}. Start \`robot_control up\` on the robot.`;
  return `The connection to ${address} failed: ${(cause?.message || message).slice(0, 300)}`;
}
