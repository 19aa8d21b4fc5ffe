import { BlockList, isIPv6 } from "node:net";

export const HOW_TO_MAKE_A_TOKEN = "Make one with: export ROBOT_CONTROL_TOKEN=$(openssl rand -hex 24)";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");

/** Whether only this machine can reach the host. Whatever listens on any other needs a token. */
export function isLoopback(host: string): boolean {
  const address = withoutBrackets(host);
  return address === "localhost" || loopback.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}
