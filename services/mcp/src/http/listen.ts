import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { HOW_TO_MAKE_A_TOKEN, isLoopback, type Settings, SettingsError, withoutBrackets } from "@robot-control/config";

/** A request that trickles in may hold its connection no longer than this. */
const REQUEST_TIMEOUT_MS = 10_000;
/** Longer than clients keep an idle connection, so that none sends a call on one that is just being closed. */
const KEEP_ALIVE_MS = 120_000;

export interface Listening {
  /** `host:port`, as a client on this machine would dial it. */
  address: string;
  port: number;
  close(): Promise<void>;
}

/** `localhost` means either address, so a client on this machine finds the server on both. */
function loopbacksBeside(host: string): string[] {
  const covered = { "::": ["127.0.0.1", "::1"], "0.0.0.0": ["127.0.0.1"] }[host] ?? [host];
  return ["127.0.0.1", "::1"].filter((address) => !covered.includes(address));
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number): Error {
  const cause =
    code === "EADDRINUSE"
      ? "the port is taken. Stop what uses it, which may be the vendor's service or another `up`, or choose another with --port"
      : code === "EADDRNOTAVAIL" || code === "ENOTFOUND" || code === "EAI_AGAIN"
        ? "this machine has no such address. Check --host"
        : message;
  return new Error(`Cannot listen on ${host} port ${port}: ${cause}.`);
}

export async function listen(handler: RequestListener, settings: Settings["mcp"]): Promise<Listening> {
  const host = settings.host === "localhost" ? "127.0.0.1" : withoutBrackets(settings.host);
  if (!isLoopback(host) && !settings.token) {
    throw new SettingsError(
      `Listening on ${host} would let anybody on the network drive the robot, so it needs a token. ${HOW_TO_MAKE_A_TOKEN}`,
    );
  }
  const servers: Server[] = [];
  const close = async (): Promise<void> => {
    const closed = servers.map((server) => once(server.close(), "close"));
    for (const server of servers) server.closeAllConnections();
    await Promise.all(closed);
  };

  let { port } = settings;
  for (const address of [host, ...loopbacksBeside(host)]) {
    const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS }, handler);
    try {
      await once(server.listen(port, address), "listening");
      servers.push(server);
      port = (server.address() as AddressInfo).port;
    } catch (error) {
      // A machine may have no IPv6. But a port that another program holds there would get half of localhost's calls.
      if (address !== host && (error as NodeJS.ErrnoException).code !== "EADDRINUSE") continue;
      await close();
      throw explain(error as NodeJS.ErrnoException, address, port);
    }
  }
  const dialled = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return { address: `${isIPv6(dialled) ? `[${dialled}]` : dialled}:${port}`, port, close };
}
